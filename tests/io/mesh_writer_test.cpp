#include "io/mesh_writer.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <cstring>

using namespace isograd;
using Catch::Contains;

namespace {

const Mesh kTetrahedron{.positions = {{0, 0, 0}, {1.5F, 0, 0}, {0, 0.1F, 0}, {0, 0, 2}},
                        .normals = {{0, -1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};

std::string written(const std::string& name) {
    const test::TempFolder folder;
    writeMesh(folder / name, kTetrahedron);
    return readFile(folder / name);
}

template <typename T>
T valueAt(const std::string& bytes, std::size_t offset) {
    REQUIRE(offset + sizeof(T) <= bytes.size());
    T value;
    std::memcpy(&value, &bytes[offset], sizeof(T));
    return value;
}

} // namespace

TEST_CASE("An STL is binary, with a normal for each triangle") {
    const std::string bytes = written("a b.STL");
    CHECK_FALSE(bytes.starts_with("solid")); // That would announce text.
    CHECK(bytes.size() == 84 + 4 * 50);
    CHECK(valueAt<std::uint32_t>(bytes, 80) == 4);
    CHECK(valueAt<glm::vec3>(bytes, 84) == glm::vec3(0, 0, -1));
    CHECK(valueAt<glm::vec3>(bytes, 84 + 24) == kTetrahedron.positions[2]);
}

TEST_CASE("An OBJ counts from 1") {
    CHECK_THAT(written("a.obj"),
               Contains("\nv 0 0.1 0\n") && Contains("\nvn 0 -1 0\n") && Contains("\nf 1//1 3//3 2//2\n"));
}

TEST_CASE("A PLY holds what its header says") {
    const std::string bytes = written("a.ply");
    CHECK_THAT(bytes, Contains("element vertex 4\n") && Contains("element face 4\n"));
    const std::size_t data = bytes.find("end_header\n") + 11;
    CHECK(bytes.size() == data + 4 * 12 + 4 * 13);
    CHECK(valueAt<glm::vec3>(bytes, data + 12) == kTetrahedron.positions[1]);
    CHECK(valueAt<Triangle>(bytes, data + 4 * 12 + 1) == kTetrahedron.triangles[0]);
}

TEST_CASE("A GLB's description leads to its data") {
    const std::string bytes = written("a.glb");
    CHECK(valueAt<std::uint32_t>(bytes, 8) == bytes.size());
    const auto textSize = valueAt<std::uint32_t>(bytes, 12);
    CHECK(textSize % 4 == 0);
    const auto gltf = nlohmann::json::parse(bytes.substr(20, textSize));
    const auto offsetOf = [&](std::size_t accessor) {
        const std::size_t view = gltf["accessors"][accessor]["bufferView"];
        return 28 + textSize + gltf["bufferViews"][view]["byteOffset"].get<std::size_t>();
    };
    const auto& primitive = gltf["meshes"][0]["primitives"][0];
    CHECK(valueAt<Triangle>(bytes, offsetOf(primitive["indices"])) == kTetrahedron.triangles[0]);
    CHECK(valueAt<glm::vec3>(bytes, offsetOf(primitive["attributes"]["POSITION"]) + 36) == kTetrahedron.positions[3]);
    CHECK(valueAt<glm::vec3>(bytes, offsetOf(primitive["attributes"]["NORMAL"]) + 36) == kTetrahedron.normals[3]);
    CHECK(gltf["accessors"][0]["max"][1] == double{0.1F});
}

TEST_CASE("An unknown mesh format is refused") {
    CHECK_THROWS_WITH(written("a.fbx"), Contains(".stl"));
}
