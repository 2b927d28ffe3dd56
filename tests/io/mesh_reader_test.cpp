#include "base/sampling.h"
#include "base/text.h"
#include "io/load.h"
#include "io/mesh_sources.h"
#include "io/mesh_writer.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "support/meshes.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace isograd::test {
namespace {

using Catch::Contains;

Mesh meshIn(const std::string& name, const std::string& bytes) {
    const TempFolder folder;
    return MeshSources().mesh(folder.write(name, bytes))->mesh;
}

std::string bytesOfMesh(const std::string& name, const Mesh& mesh) {
    const TempFolder folder;
    writeMesh(folder / name, mesh);
    return readFile(folder / name);
}

// A pyramid on a square of 2.5 by 2.5, 3 high.
const std::string kPyramidVertices = "0 0 0\n2.5 0 0\n2.5 0 2.5\n0 0 2.5\n1 3 1\n";
const std::string kPyramidObj =
    "v 0 0 0\nv 2.5 0 0\nv 2.5 0 2.5\nv 0 0 2.5\nv 1 3 1\nf 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n";
const std::string kPyramidHeader =
    "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 5\nproperty list uchar int vertex_indices\nend_header\n";
const std::string kPyramidPly = kPyramidHeader + kPyramidVertices + "4 0 1 2 3\n3 1 0 4\n3 2 1 4\n3 3 2 4\n3 0 3 4\n";

std::string bigEndianPyramid() {
    std::string bytes = replaceAll(replaceAll(kPyramidHeader, "ascii", "binary_big_endian"), "float", "double");
    const auto put = [&](auto value) {
        std::string own(sizeof(value), '\0');
        std::memcpy(own.data(), &value, sizeof(value));
        bytes.append(own.rbegin(), own.rend());
    };
    for (const double number : {0.0, 0.0, 0.0, 2.5, 0.0, 0.0, 2.5, 0.0, 2.5, 0.0, 0.0, 2.5, 1.0, 3.0, 1.0})
        put(number);
    for (const std::vector<int>& face : {std::vector{0, 1, 2, 3}, {1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}) {
        put(static_cast<uint8_t>(face.size()));
        std::ranges::for_each(face, put);
    }
    return bytes;
}

std::string textStlOf(const Mesh& mesh) {
    std::string text = "solid a pyramid\n";
    for (const Triangle& triangle : mesh.triangles) {
        text += "  facet normal 0 0 0\n    outer loop\n";
        for (const uint32_t i : triangle)
            text +=
                fmt::format("\tvertex {:e} {:e} {:e}\n", mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z);
        text += "    endloop\n  endfacet\n";
    }
    return text + "endsolid\n";
}

std::vector<std::pair<std::string, std::string>> pyramidFiles() {
    const Mesh pyramid = meshIn("a.obj", kPyramidObj);
    return {{"a.obj", kPyramidObj},
            {"a.ply", kPyramidPly},
            {"a.stl", textStlOf(pyramid)},
            {"a.ply", bigEndianPyramid()},
            {"a.ply", bytesOfMesh("a.ply", pyramid)},
            {"a.stl", bytesOfMesh("a.stl", pyramid)},
            {"a.glb", bytesOfMesh("a.glb", pyramid)}};
}

void checkIsPyramid(const std::string& name, const std::string& bytes) {
    INFO(name << "\n" << bytes.substr(0, 300));
    const Mesh mesh = meshIn(name, bytes);
    CHECK(mesh.triangles.size() == 6);
    CHECK(mesh.volume() == Approx(6.25));
    CHECK(Topology(mesh).isClosed());
}

/// One triangle, whose coordinates are normalised bytes.
nlohmann::json gltfTriangle() {
    const std::array<float, 9> positions{0, 0, 0, 1, 0, 0, 0, 1, 0};
    std::string bytes(reinterpret_cast<const char*>(positions.data()), sizeof(positions));
    bytes += std::string("\x00\x00..\xff\x00..\x00\x33..", 12);
    auto gltf = nlohmann::json::parse(R"({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC2", "normalized": true}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12, "byteStride": 4}]})");
    gltf["buffers"][0] = {{"byteLength", bytes.size()},
                          {"uri", "data:application/octet-stream;base64," + base64(bytes)}};
    return gltf;
}

} // namespace

TEST_CASE("a mesh is the same however it was saved") {
    const auto files = pyramidFiles();
    for (const auto& [name, bytes] : files)
        checkIsPyramid(name, bytes);
    for (const auto& [name, text] : std::span(files).first(3)) {
        checkIsPyramid(name, replaceAll(text, "\n", "\r\n"));
        checkIsPyramid(name, "\xEF\xBB\xBF" + text);
        checkIsPyramid(name, text.substr(0, text.size() - 1));
        checkIsPyramid(name, text + "\n\n");
        checkIsPyramid(name, replaceAll(text, " ", " \t"));
        checkIsPyramid(name, replaceAll(text, "\n", " \n  "));
    }
    checkIsPyramid("A.OBJ", "mtllib gone.mtl\no thing\nusemtl red\n" +
                                replaceAll(kPyramidObj, "f 1 2 3 4", "f -5 -4 \\\n-3 -2\ng sides\nusemtl blue"));
    checkIsPyramid("a.stl", "solid, although binary" + files[5].second.substr(22));
    checkIsPyramid("a.stl", files[5].second + "\r\n");
    checkIsPyramid("a.ply", replaceAll(bigEndianPyramid(), "end_header\n", "comment \xE9\r\nend_header\r\n"));

    // Scanners put elements of their own first.
    const std::string camera = "element camera 1\nproperty uchar a\nelement vertex";
    checkIsPyramid("a.ply", replaceAll(replaceAll(kPyramidPly, "element vertex", camera), "der\n", "der\n7\n"));
    checkIsPyramid("a.ply", replaceAll(replaceAll(bigEndianPyramid(), "element vertex", camera), "der\n", "der\n7"));

    // A binary body may begin with the byte of a line end.
    Mesh odd = cubeMesh();
    odd.positions[0].x = std::bit_cast<float>(0xbf80000aU);
    CHECK(meshIn("a.ply", bytesOfMesh("a.ply", odd)).hash() == odd.hash());
}

TEST_CASE("normals, colours and coordinates come back as they were written") {
    const Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                    .normals = {{0, 0, 1}, {0, 0.6F, 0.8F}, {0, 0, 1}},
                    .triangles = {{0, 1, 2}},
                    .colors = {{1, 0, 0}, {0.2F, 0.5F, 0.1F}, {0, 0, 1}},
                    .coordinates = {{0, 0}, {0.75F, 0.125F}, {0, 1}}};
    for (const std::string name : {"a.obj", "a.ply", "a.glb"}) {
        CAPTURE(name);
        const Mesh read = meshIn(name, bytesOfMesh(name, mesh));
        CHECK(glm::distance(read.colors.at(1), mesh.colors[1]) < 0.005F);
        CHECK(read.coordinates == mesh.coordinates);
        CHECK((name == "a.ply" || glm::distance(read.normals.at(1), mesh.normals[1]) < 1e-6F));
    }
}

TEST_CASE("a PLY's faces may give one vertex different coordinates") {
    const std::string header = replaceAll(replaceAll(kPyramidHeader, "face 5", "face 2"), "end_header",
                                          "property list uchar float texcoord\nend_header");
    const Mesh mesh = meshIn("a.ply", header + kPyramidVertices + "3 1 0 4 6 0 0 1 0 .5 1\n3 2 1 4 6 0 0 1 0 .25 1\n");
    CHECK(mesh.coordinates.at(mesh.triangles.at(0)[2]) == glm::vec2(0.5F, 1));
    CHECK(mesh.coordinates.at(mesh.triangles.at(1)[2]) == glm::vec2(0.25F, 1));
}

TEST_CASE("a point cloud has no triangles") {
    CHECK(meshIn("a.xyz", "# x y z\n" + kPyramidVertices).positions.at(4) == glm::vec3(1, 3, 1));
    CHECK(meshIn("a.xyz", "1.5,2,3,255\r\n").positions.at(0) == glm::vec3(1.5F, 2, 3));
    CHECK(meshIn("a.obj", kPyramidObj.substr(0, kPyramidObj.find('f'))).positions.size() == 5);
    CHECK_THROWS_WITH(meshIn("a.xyz", "1,5 2,5 3,5\n"), Contains("line 1"));
}

TEST_CASE("a damaged mesh gets a message that names the cause") {
    const auto files = pyramidFiles();
    for (const auto& [name, bytes] : std::span(files).subspan(1)) {
        for (size_t size = 0; size + 2 < bytes.size(); size += 7) {
            CAPTURE(name, size);
            CHECK_THROWS_AS(meshIn(name, bytes.substr(0, size)), InputError);
        }
    }
    CHECK_THROWS_WITH(meshIn("a.ply", replaceAll(kPyramidPly, "vertex 5", "vertex 4000000000")), Contains("at most"));
    CHECK_THROWS_WITH(meshIn("a.ply", replaceAll(kPyramidPly, "3 0 3 4", "3 0 3 9")), Contains("vertex 9"));
    CHECK_THROWS_WITH(meshIn("a.ply", replaceAll(kPyramidPly, "2.5", "2,5")),
                      Contains("vertex 2 of 5") && Contains("2,5"));
    CHECK_THROWS_WITH(meshIn("a.ply", replaceAll(kPyramidPly, "face 5", "face 4")), Contains("more than its header"));
    CHECK_THROWS_WITH(meshIn("a.obj", replaceAll(kPyramidObj, "f 1 4 5", "f 1 4 6")),
                      Contains("a.obj") && Contains("index"));
    CHECK_THROWS_WITH(meshIn("a.obj", replaceAll(kPyramidObj, "1 3 1", "1 nan 1")), Contains("nan"));
    CHECK_THROWS_WITH(meshIn("a.obj", replaceAll(kPyramidObj, "v 0 0 2.5", "v 0 0\nv 0 0 2.5")), Contains("line 4"));
    CHECK_THROWS_WITH(meshIn("a.obj", replaceAll(kPyramidObj, "f 1 4 5\n", "f 1 4")), Contains("line 10"));
    CHECK_THROWS_WITH(meshIn("a.fbx", kPyramidObj), Contains(".ply"));

    const TempFolder folder;
    std::filesystem::resize_file(folder.write("huge.stl", ""), uintmax_t{3} << 30);
    CHECK_THROWS_WITH(MeshSources().mesh(folder / "huge.stl"), Contains("1024 MiB"));
}

TEST_CASE("no changed byte does worse than an InputError") {
    SeededRandom random(5);
    auto files = pyramidFiles();
    files.emplace_back("a.gltf", gltfTriangle().dump());
    for (const auto& [name, bytes] : files) {
        for (int i = 0; i < 150; ++i) {
            std::string changed = bytes;
            const auto pick = [&] {
                return static_cast<size_t>(random.uniform(0, static_cast<float>(changed.size() - 1)));
            };
            const size_t at = pick();
            changed[at] = bytes[pick()];
            try {
                const Mesh mesh = meshIn(name, changed);
                REQUIRE_NOTHROW(requireValid(mesh));
            } catch (const InputError& error) {
                REQUIRE_THAT(error.what(), Contains(name));
            }
        }
    }
}

TEST_CASE("a glTF file's nodes place its meshes") {
    auto gltf = gltfTriangle();
    CHECK(meshIn("a.gltf", gltf.dump()).coordinates == std::vector<glm::vec2>{{0, 1}, {1, 1}, {0, 0.8F}});
    gltf["nodes"] = nlohmann::json::parse(R"([{"children": [1, 2], "translation": [0, 0, 5], "scale": [2, 1, 1]},
        {"mesh": 0, "name": "a \"b\""}, {"mesh": 0, "rotation": [0, 0, 0.3826834, 0.9238795]}])");
    const Mesh whole = meshIn("a.gltf", gltf.dump());
    CHECK(whole.area() == Approx(2));
    CHECK(glm::distance(whole.positions.at(4), glm::vec3(1.414214F, 0.707107F, 5)) < 1e-5F);

    // The turned one is sheared, which no placement can say.
    const TempFolder folder;
    const Scene scene = loadScene(context().compiler(), {folder.write("a #1.gltf", gltf.dump())});
    CHECK(scene.get(R"(objects."a \"b\"".scale.x)")[0] == 2);
    CHECK(scene.meshes.at(1).name == "a #1.gltf#nodes/2/primitives/0");
    CHECK(scene.chooseObjects({}, "test").size() == 2);

    gltf["nodes"][2]["children"] = {0};
    CHECK_THROWS_WITH(meshIn("a.gltf", gltf.dump()), Contains("inside itself"));
    gltf = gltfTriangle();
    gltf["accessors"][0]["count"] = 4;
    CHECK_THROWS_WITH(meshIn("a.gltf", gltf.dump()), Contains("past the end"));
    gltf["extensionsRequired"] = {"KHR_draco_mesh_compression"};
    CHECK_THROWS_WITH(meshIn("a.gltf", gltf.dump()), Contains("draco"));
}

TEST_CASE("a glTF file brings its materials and its camera") {
    auto gltf = gltfTriangle();
    gltf.update(nlohmann::json::parse(R"({
        "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 3]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5235988, "aspectRatio": 1.5, "znear": 0.1}}],
        "images": [{"uri": "my%20wood.png"}], "textures": [{"source": 0}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}, "emissiveFactor": [1, 0, 0],
             "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}},
            {"name": "gold", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.8, 0.3, 1], "roughnessFactor": 0.25}},
            {"pbrMetallicRoughness": {"metallicFactor": 0},
             "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1.25}}},
            {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}]})"));
    for (int i = 3; i >= 0; --i)
        (gltf["meshes"][0]["primitives"][i] = gltfTriangle()["meshes"][0]["primitives"][0])["material"] = i;
    const TempFolder folder;
    const SceneSource source{folder.write("a.gltf", gltf.dump())};
    CHECK_THROWS_WITH(loadScene(context().compiler(), source), Contains("my wood.png"));
    const std::filesystem::path wood = folder.write("my wood.png", readFile(sourcePath("tests/image/files/grey.png")));

    const Scene scene = loadScene(context().compiler(), source);
    std::vector<std::string> types;
    for (const Object& object : scene.objects)
        types.push_back(object.material.layout->sceneName);
    CHECK(types == std::vector<std::string>{"Plastic", "Metal", "Glass", "MetallicRoughness"});
    CHECK(scene.get("objects.node.material.emission.r")[0] == 4);
    CHECK(scene.get("materials.gold.roughness")[0] == 0.25F);
    CHECK(scene.get("objects.node_3.material.ior")[0] == 1.25F);
    CHECK(scene.get("objects.node_4.material.metallic.index")[0] == 2);
    CHECK(scene.get("camera.fov")[0] == Approx(30));
    CHECK(scene.render.width == 540);
    CHECK(std::ranges::count(scene.meshFiles, wood) == 1);
}

} // namespace isograd::test
