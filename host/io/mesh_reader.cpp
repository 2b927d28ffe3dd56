#include "io/mesh_reader.h"

#include "base/text.h"
#include "geometry/polygon.h"
#include "geometry/topology.h"
#include "image/color.h"
#include "io/obj_lines.h"
#include "io/ply_body.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <cstring>
#include <sstream>

namespace isograd {
namespace {

/// Only its size tells a binary STL, whose header may begin with "solid" too.
void vetStl(std::string& bytes) {
    constexpr std::size_t kHeaderBytes = 84;
    constexpr std::size_t kTriangleBytes = 50;
    std::uint32_t count = 0;
    if (bytes.size() >= kHeaderBytes)
        std::memcpy(&count, &bytes[kHeaderBytes - sizeof(count)], sizeof(count));
    const std::size_t size = kHeaderBytes + kTriangleBytes * count;
    if (count > 0 && bytes.size() >= size && bytes.size() < size + kTriangleBytes) {
        requireWithinLimits(0, count);
        bytes.resize(size);
        return;
    }
    if (bytes.find('\0') != std::string::npos)
        throw InputError(fmt::format("it is damaged or cut short: a binary STL of {} triangles has {} bytes, not {}",
                                     count, size, bytes.size()));
    bytes = lowercase(trim(std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0))) + '\n';
    if (!bytes.starts_with("solid"))
        throw InputError("it is no STL file: it is text, and does not begin with 'solid'");
    if (bytes.find("endsolid", bytes.rfind("endloop") + 1) == std::string::npos)
        throw InputError("it is cut short: it lacks its 'endsolid'");
}

/// The formats state no colour space, and their writers mean sRGB. Some count to 255.
void decodeColors(std::vector<glm::vec3>& colors) {
    const bool areBytes = std::ranges::any_of(colors, [](glm::vec3 color) { return largest(color) > 1.5F; });
    for (glm::vec3& color : colors)
        for (int channel = 0; channel < 3; ++channel)
            color[channel] = srgbToLinear(std::clamp(color[channel] / (areBytes ? 255.0F : 1.0F), 0.0F, 1.0F));
}

Mesh convertPart(const aiMesh& part, bool hasAttributes, std::span<const glm::vec2> cornerCoordinates) {
    Mesh mesh;
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
        mesh.positions.emplace_back(part.mVertices[i].x, part.mVertices[i].y, part.mVertices[i].z);
        // Some programs write NaN where a face has no area. It then gets a smooth normal.
        if (const aiVector3D* normal = part.mNormals; hasAttributes && normal != nullptr)
            mesh.normals.push_back(std::isfinite(normal[i].SquareLength())
                                       ? glm::vec3(normal[i].x, normal[i].y, normal[i].z)
                                       : glm::vec3(0));
        if (const aiColor4D* color = part.mColors[0]; hasAttributes && color != nullptr)
            mesh.colors.emplace_back(color[i].r, color[i].g, color[i].b);
        if (const aiVector3D* uv = part.mTextureCoords[0]; uv != nullptr || !cornerCoordinates.empty())
            mesh.coordinates.push_back(uv != nullptr ? glm::vec2(uv[i].x, uv[i].y) : glm::vec2(0));
    }
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
        corners.assign(face.mIndices, face.mIndices + face.mNumIndices);
        for (std::uint32_t& corner : corners) {
            if (corner >= part.mNumVertices)
                throw InputError(fmt::format("a face has vertex {}, and there are {}", corner, part.mNumVertices));
            if (cornerCoordinates.empty())
                continue;
            corner = mesh.addVertex(mesh.positions[corner], {corner, corner, corner});
            mesh.coordinates[corner] = cornerCoordinates.front();
            cornerCoordinates = cornerCoordinates.subspan(1);
        }
        triangulatePolygon(corners, mesh.positions, mesh.triangles);
    }
    return mesh;
}

Mesh readWithAssimp(std::string bytes, const std::string& extension) {
    std::vector<glm::vec2> cornerCoordinates;
    if (extension == ".ply")
        cornerCoordinates = vetPly(bytes);
    else if (extension == ".stl")
        vetStl(bytes);
    else
        vetObj(bytes);

    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension.substr(1).c_str());
    if (scene == nullptr)
        throw InputError(fmt::format("it is damaged: {:.200}", importer.GetErrorString()));
    bytes = std::string();
    Mesh mesh;
    // An STL's normals are only those of its faces.
    for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes))
        mesh.append(convertPart(*part, extension != ".stl", cornerCoordinates));
    decodeColors(mesh.colors);
    return mesh;
}

/// A point on each line. Further columns, such as normals or colours, are passed over.
Mesh readXyz(const std::string& text) {
    Mesh cloud;
    std::istringstream lines(text);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (trim(line).empty() || line.starts_with('#') || line.starts_with("//"))
            continue;
        // Commas part the columns, unless spaces do that alone.
        const bool hasCommas = line.find('.') != std::string::npos || line.find_first_of(" \t;") == std::string::npos;
        std::istringstream words(hasCommas ? replaceAll(line, ",", " ") : line);
        glm::vec3& point = cloud.positions.emplace_back();
        if (!(words >> point.x >> point.y >> point.z))
            throw InputError(fmt::format("line {} does not begin with three numbers, such as 0.5 1 -2", number));
    }
    requireWithinLimits(cloud.positions.size(), 0);
    return cloud;
}

} // namespace

bool isGltfFile(const std::filesystem::path& file) {
    return lowercaseExtension(file) == ".gltf" || lowercaseExtension(file) == ".glb";
}

bool isMeshFile(const std::filesystem::path& file) {
    const std::string extension = lowercaseExtension(file);
    return isGltfFile(file) || extension == ".obj" || extension == ".ply" || extension == ".stl" || extension == ".xyz";
}

void requireMeshFileSize(const std::filesystem::path& file) {
    std::error_code unknown; // Reading it tells why.
    if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown && size > kMaxMeshFileBytes)
        throw InputError(fmt::format("{}: a mesh file of {} MiB is too large; the limit is {} MiB", file.string(),
                                     size >> 20, kMaxMeshFileBytes >> 20));
}

Mesh readMeshFile(const std::filesystem::path& file) {
    if (!isMeshFile(file))
        throw InputError(file.string() +
                         ": the extension tells a mesh's format: .obj, .ply, .stl, .gltf, .glb or .xyz");
    requireMeshFileSize(file);
    const std::string extension = lowercaseExtension(file);
    std::string bytes = extension == ".obj" || extension == ".xyz" ? readTextFile(file) : readFile(file);
    try {
        if (bytes.empty())
            throw InputError("the file is empty");
        Mesh mesh = extension == ".xyz" ? readXyz(bytes) : readWithAssimp(std::move(bytes), extension);
        if (mesh.positions.empty())
            throw InputError("it has no vertices");
        requireValid(mesh);
        if (!mesh.triangles.empty())
            mergeEqualVertices(mesh);
        return mesh;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
}

} // namespace isograd
