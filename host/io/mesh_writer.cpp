#include "io/mesh_writer.h"

#include "image/color.h"
#include "io/three_mf.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace isograd {
namespace {

static_assert(std::endian::native == std::endian::little, "the binary formats are written as they lie in memory");

template <typename... Values>
void put(std::ostream& out, const Values&... values) {
    (out.write(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

template <typename Value>
std::size_t byteSize(const std::vector<Value>& values) {
    return values.size() * sizeof(Value);
}

template <typename Value>
void putAll(std::ostream& out, const std::vector<Value>& values) {
    out.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(byteSize(values)));
}

/// OBJ and PLY state no colour space, and their readers take sRGB.
glm::vec3 encodedColor(glm::vec3 color) {
    return {linearToSrgb(color.r), linearToSrgb(color.g), linearToSrgb(color.b)};
}

void writeStl(std::ostream& out, const Mesh& mesh) {
    out << fmt::format("{:80}", "Binary STL from isograd");
    put(out, static_cast<std::uint32_t>(mesh.triangles.size()));
    for (const Triangle& triangle : mesh.triangles)
        put(out, mesh.faceNormal(triangle), mesh.positions[triangle[0]], mesh.positions[triangle[1]],
            mesh.positions[triangle[2]], std::uint16_t{0});
}

void writeObj(std::ostream& out, const Mesh& mesh) {
    out << "# isograd\n";
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec3& p = mesh.positions[i];
        out << fmt::format("v {} {} {}", p.x, p.y, p.z); // The shortest digits that give the same float.
        if (!mesh.colors.empty()) {
            const glm::vec3 color = encodedColor(mesh.colors[i]);
            out << fmt::format(" {:.4f} {:.4f} {:.4f}", color.r, color.g, color.b);
        }
        out << '\n';
    }
    for (const glm::vec3& n : mesh.normals)
        out << fmt::format("vn {} {} {}\n", n.x, n.y, n.z);
    for (const glm::vec2& uv : mesh.coordinates)
        out << fmt::format("vt {} {}\n", uv.x, uv.y);
    const std::string uv = mesh.coordinates.empty() ? "" : "{0}";
    const std::string corner = !mesh.normals.empty() ? " {0}/" + uv + "/{0}" : uv.empty() ? " {0}" : " {0}/{0}";
    for (const Triangle& triangle : mesh.triangles) {
        out << 'f';
        for (const std::uint32_t vertex : triangle)
            out << fmt::format(fmt::runtime(corner), vertex + 1);
        out << '\n';
    }
}

void writePly(std::ostream& out, const Mesh& mesh) {
    out << fmt::format("ply\nformat binary_little_endian 1.0\ncomment isograd\n"
                       "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n{}{}"
                       "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       mesh.positions.size(),
                       mesh.colors.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
                       mesh.coordinates.empty() ? "" : "property float s\nproperty float t\n", mesh.triangles.size());
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        put(out, mesh.positions[i]);
        if (!mesh.colors.empty())
            put(out, glm::vec<3, std::uint8_t>(encodedColor(mesh.colors[i]) * 255.0F + 0.5F));
        if (!mesh.coordinates.empty())
            put(out, mesh.coordinates[i]);
    }
    for (const Triangle& triangle : mesh.triangles)
        put(out, std::uint8_t{3}, triangle);
}

/// The glTF 2.0 description of one buffer that holds the positions, and then any indices, normals, colours and
/// coordinates.
nlohmann::json describeGltf(const Mesh& mesh) {
    constexpr int kUnsignedInt = 5125;
    constexpr int kFloat = 5126;
    constexpr int kVertexData = 34962;
    constexpr int kIndexData = 34963;

    nlohmann::json gltf = nlohmann::json::parse(R"({
        "asset": {"version": "2.0", "generator": "isograd"},
        "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.7, 0.7, 0.7, 1], "metallicFactor": 0,
                                                "roughnessFactor": 0.5}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]})");
    std::size_t offset = 0;
    const auto addArray = [&](std::size_t size, int target, std::size_t count, int component, const char* type) {
        gltf["accessors"].push_back({{"bufferView", gltf["bufferViews"].size()},
                                     {"count", count},
                                     {"componentType", component},
                                     {"type", type}});
        gltf["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", size}, {"target", target}});
        offset += size;
    };
    nlohmann::json& primitive = gltf["meshes"][0]["primitives"][0];
    addArray(byteSize(mesh.positions), kVertexData, mesh.positions.size(), kFloat, "VEC3");
    if (mesh.triangles.empty()) {
        primitive["mode"] = 0; // Points.
    } else {
        primitive["indices"] = 1;
        addArray(byteSize(mesh.triangles), kIndexData, 3 * mesh.triangles.size(), kUnsignedInt, "SCALAR");
    }
    const auto addAttribute = [&](const char* name, const auto& values, const char* type) {
        if (values.empty())
            return;
        primitive["attributes"][name] = gltf["accessors"].size();
        addArray(byteSize(values), kVertexData, values.size(), kFloat, type);
    };
    addAttribute("NORMAL", mesh.normals, "VEC3");
    addAttribute("COLOR_0", mesh.colors, "VEC3");
    addAttribute("TEXCOORD_0", mesh.coordinates, "VEC2");
    if (!mesh.colors.empty())
        gltf["materials"][0]["pbrMetallicRoughness"].erase("baseColorFactor");
    gltf["buffers"][0]["byteLength"] = offset;

    const Aabb bounds = mesh.bounds();
    gltf["accessors"][0]["min"] = {bounds.low.x, bounds.low.y, bounds.low.z};
    gltf["accessors"][0]["max"] = {bounds.high.x, bounds.high.y, bounds.high.z};
    return gltf;
}

void writeGlb(std::ostream& out, const Mesh& mesh) {
    const nlohmann::json gltf = describeGltf(mesh);
    std::string text = gltf.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    constexpr std::uint32_t kVersion = 2;
    constexpr std::size_t kHeaderSizes = 12 + 8 + 8; // Of the file and of its two chunks.
    const std::size_t dataSize = gltf["buffers"][0]["byteLength"];
    const std::size_t fileSize = kHeaderSizes + text.size() + dataSize;
    if (!std::in_range<std::uint32_t>(fileSize))
        throw InputError("a GLB file holds at most 4 GiB; lower --resolution, or write PLY");

    out << "glTF";
    put(out, kVersion, static_cast<std::uint32_t>(fileSize), static_cast<std::uint32_t>(text.size()));
    out << "JSON" << text;
    put(out, static_cast<std::uint32_t>(dataSize));
    out << "BIN" << '\0';
    putAll(out, mesh.positions);
    putAll(out, mesh.triangles);
    putAll(out, mesh.normals);
    putAll(out, mesh.colors);
    for (const glm::vec2& uv : mesh.coordinates)
        put(out, uv.x, 1 - uv.y);
}

} // namespace

MeshFormat meshFormatFor(const std::filesystem::path& path) {
    const std::string extension = lowercaseExtension(path);
    if (extension == ".stl")
        return MeshFormat::Stl;
    if (extension == ".obj")
        return MeshFormat::Obj;
    if (extension == ".ply")
        return MeshFormat::Ply;
    if (extension == ".glb")
        return MeshFormat::Glb;
    if (extension == ".3mf")
        return MeshFormat::ThreeMf;
    throw InputError(
        fmt::format("{}: the extension picks the mesh format; use .stl, .obj, .ply, .glb or .3mf", path.string()));
}

void requireUnitFits(const std::filesystem::path& path, LengthUnit unit) {
    if (unit != LengthUnit::Millimeter && meshFormatFor(path) != MeshFormat::ThreeMf)
        throw InputError(path.string() + ": only a .3mf file has a place for a unit; for this one, scale the object");
}

void writeMesh(const std::filesystem::path& path, const Mesh& mesh, LengthUnit unit) {
    requireUnitFits(path, unit);
    const MeshFormat format = meshFormatFor(path);
    writeFileWith(path, [&](const std::filesystem::path& temporary) {
        const auto writeStream = [&] {
            constexpr std::array kWriters = {writeStl, writeObj, writePly, writeGlb};
            std::ofstream out(temporary, std::ios::binary);
            kWriters.at(static_cast<std::size_t>(format))(out, mesh);
            out.close();
            return !out.fail();
        };
        if (!(format == MeshFormat::ThreeMf ? writeThreeMf(temporary, mesh, unit) : writeStream()))
            throw SystemError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
    });
}

} // namespace isograd
