#include "io/gltf_file.h"

#include "base/text.h"
#include "io/gltf_accessors.h"
#include "io/mesh_reader.h"
#include "platform/files.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/gtx/transform.hpp>

#include <charconv>
#include <numeric>

namespace isograd {
namespace {

/// In place of TinyGLTF's decoder. It does not check where a buffer view lies, so that is read later.
bool keepImageBytes(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                    int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*context*/) {
    if (image->bufferView < 0)
        image->image.assign(bytes, bytes + size);
    return true;
}

std::string unescapeUri(std::string uri) {
    for (size_t at = uri.find('%'); at != std::string::npos && at + 2 < uri.size(); at = uri.find('%', at + 1))
        if (int code = 0; std::from_chars(&uri[at + 1], &uri[at + 3], code, 16).ptr == &uri[at + 3])
            uri.replace(at, 3, 1, static_cast<char>(code));
    return uri;
}

/// The number after each word of a part's name. Empty unless the name has just that form.
std::vector<int> indicesIn(std::string_view part, std::initializer_list<std::string_view> words) {
    std::vector<int> indices;
    for (const std::string_view word : words) {
        if (!part.starts_with(word))
            return {};
        const auto [end, error] =
            std::from_chars(part.data() + word.size(), part.data() + part.size(), indices.emplace_back());
        if (error != std::errc())
            return {};
        part.remove_prefix(static_cast<size_t>(end - part.data()));
    }
    return part.empty() ? indices : std::vector<int>();
}

void requireKnownExtensions(const tinygltf::Model& model) {
    for (const std::string& name : model.extensionsRequired)
        if (!name.starts_with("KHR_materials_") && name != "KHR_mesh_quantization" && name != "KHR_texture_transform" &&
            name != "KHR_lights_punctual" && name != "EXT_texture_webp")
            throw InputError(
                fmt::format("it needs the extension {}, which isograd lacks; export it without that", name));
}

glm::dmat4 localMatrixOf(const tinygltf::Node& node) {
    if (node.matrix.size() == 16)
        return glm::make_mat4(node.matrix.data());
    glm::dmat4 matrix(1);
    if (node.translation.size() == 3)
        matrix = glm::translate(glm::make_vec3(node.translation.data()));
    if (const auto& q = node.rotation; q.size() == 4)
        matrix *= glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
    return node.scale.size() == 3 ? glm::scale(matrix, glm::make_vec3(node.scale.data())) : matrix;
}

/// Reads the attributes of one primitive, or of one of its morph targets.
struct AttributeReader {
    const tinygltf::Model& model;
    const std::map<std::string, int>& attributes;
    size_t count = 0;

    /// Empty if there is no such attribute.
    template <int N>
    std::vector<glm::vec<N, float>> read(const std::string& name) {
        if (!attributes.contains(name))
            return {};
        const std::vector<double> numbers = readAccessor(model, attributes.at(name), N);
        if (count = count == 0 ? numbers.size() / N : count; numbers.size() != count * N)
            throw InputError(fmt::format("{} has {} elements, and POSITION {}", name, numbers.size() / N, count));
        std::vector<glm::vec<N, float>> vectors(count);
        for (size_t i = 0; i < numbers.size(); ++i)
            vectors[i / N][static_cast<int>(i % N)] = static_cast<float>(numbers[i]);
        return vectors;
    }
};

std::vector<Triangle> trianglesOf(const tinygltf::Model& model, const tinygltf::Primitive& primitive, size_t vertices) {
    std::vector<double> indices(primitive.indices < 0 ? vertices : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices >= 0)
        indices = readAccessor(model, primitive.indices, 1);
    const auto at = [&](size_t i) {
        if (!(indices[i] >= 0 && indices[i] < static_cast<double>(vertices)))
            throw InputError(fmt::format("a triangle has vertex {}, and there are {}", indices[i], vertices));
        return static_cast<std::uint32_t>(indices[i]);
    };
    std::vector<Triangle> triangles;
    for (size_t i = 2; i < indices.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
        if (primitive.mode == TINYGLTF_MODE_TRIANGLES)
            triangles.push_back({at(i - 2), at(i - 1), at(i)});
        else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP)
            triangles.push_back({at(i - 2 + i % 2), at(i - 1 - i % 2), at(i)});
        else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN)
            triangles.push_back({at(0), at(i - 1), at(i)});
    }
    return triangles;
}

/// A mesh has one set of coordinates: that of its material's first texture, moved as that says.
std::vector<glm::vec2> coordinatesOf(AttributeReader& reader, const tinygltf::Primitive& primitive) {
    tinygltf::TextureInfo texture;
    if (primitive.material >= 0) {
        const tinygltf::Material& material = gltfItem(reader.model.materials, primitive.material, "material");
        for (const auto& each : {baseColorOf(material).texture, material.emissiveTexture,
                                 material.pbrMetallicRoughness.metallicRoughnessTexture})
            texture = texture.index < 0 ? each : texture;
    }
    const auto numbers = [&](const char* key, std::vector<double> otherwise) {
        return extensionNumbers(texture.extensions, "KHR_texture_transform", key, std::move(otherwise));
    };
    const glm::dvec2 offset = glm::make_vec2(numbers("offset", {0, 0}).data());
    const glm::dvec2 scale = glm::make_vec2(numbers("scale", {1, 1}).data());
    const double angle = numbers("rotation", {0})[0];
    const glm::dmat2 turn(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
    std::vector<glm::vec2> coordinates =
        reader.read<2>(fmt::format("TEXCOORD_{:.0f}", numbers("texCoord", {1.0 * texture.texCoord})[0]));
    for (glm::vec2& uv : coordinates) {
        const glm::dvec2 fromTop = offset + turn * (scale * glm::dvec2(uv));
        uv = {fromTop.x, 1 - fromTop.y};
    }
    return coordinates;
}

Mesh readPrimitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                   std::span<const double> weights) {
    AttributeReader reader{model, primitive.attributes};
    Mesh mesh{.positions = reader.read<3>("POSITION")};
    if (mesh.positions.empty())
        return {};
    mesh.normals = reader.read<3>("NORMAL");
    mesh.colors = reader.read<3>("COLOR_0");
    for (glm::vec3& color : mesh.colors)
        color = glm::clamp(color, 0.0F, 1.0F);
    mesh.coordinates = coordinatesOf(reader, primitive);
    mesh.triangles = trianglesOf(model, primitive, reader.count);
    for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        AttributeReader changes{model, primitive.targets[target], reader.count};
        for (const auto& [name, values] : {std::pair("POSITION", &mesh.positions), {"NORMAL", &mesh.normals}}) {
            const std::vector<glm::vec3> change =
                weights[target] != 0 ? changes.read<3>(name) : std::vector<glm::vec3>();
            for (size_t i = 0; i < std::min(change.size(), values->size()); ++i)
                (*values)[i] += static_cast<float>(weights[target]) * change[i];
        }
    }
    return mesh;
}

} // namespace

GltfColor baseColorOf(const tinygltf::Material& material) {
    const std::string older = "KHR_materials_pbrSpecularGlossiness";
    GltfColor color{material.pbrMetallicRoughness.baseColorFactor, material.pbrMetallicRoughness.baseColorTexture};
    color.factor.resize(4, 1);
    color.factor = extensionNumbers(material.extensions, older, "diffuseFactor", color.factor);
    if (material.extensions.contains(older) && material.extensions.at(older).Has("diffuseTexture"))
        if (const tinygltf::Value& texture = material.extensions.at(older).Get("diffuseTexture"); texture.Has("index"))
            color.texture.index = texture.Get("index").GetNumberAsInt();
    return color;
}

GltfFile::GltfFile(const std::filesystem::path& file) : files_{file} {
    requireMeshFileSize(file);
    const std::string bytes = readFile(file);
    try {
        tinygltf::TinyGLTF loader;
        loader.SetImageLoader(keepImageBytes, nullptr);
        std::string error;
        std::string warning;
        const auto size = static_cast<unsigned>(bytes.size());
        const std::string folder = file.parent_path().string();
        const bool isRead =
            bytes.starts_with("glTF")
                ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                              reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
                : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
        requireKnownExtensions(model_);
        if (!model_.asset.version.empty() && !model_.asset.version.starts_with('2'))
            throw InputError(fmt::format("it is glTF {}, and only 2.0 can be read", model_.asset.version));
        if (!isRead)
            throw InputError(fmt::format("it is damaged or incomplete: {:.300}", replaceAll(trim(error), "\n", " ")));
        placeNodes();
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
    const auto note = [&](const std::string& uri) {
        if (!uri.empty() && !uri.starts_with("data:"))
            files_.push_back(file.parent_path() / unescapeUri(uri));
    };
    for (const tinygltf::Buffer& buffer : model_.buffers)
        note(buffer.uri);
    for (const tinygltf::Image& image : model_.images)
        note(image.uri);
}

void GltfFile::placeNodes() {
    if (model_.scenes.empty())
        return;
    std::vector<std::pair<int, glm::dmat4>> waiting;
    for (const int root : gltfItem(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes)
        waiting.emplace_back(root, glm::dmat4(1));
    while (!waiting.empty()) {
        const auto [index, parent] = waiting.back();
        waiting.pop_back();
        const tinygltf::Node& node = gltfItem(model_.nodes, index, "node");
        const auto [placed, isNew] = placements_.emplace(index, parent * localMatrixOf(node));
        if (!isNew)
            throw InputError(fmt::format("node {} has several parents, or lies inside itself", index));
        for (const int child : node.children)
            waiting.emplace_back(child, placed->second);
    }
}

Mesh GltfFile::posed(int nodeIndex, int primitiveIndex) const {
    const auto placementOf = [&](int node) {
        if (!placements_.contains(node))
            throw InputError(fmt::format("its scene has no node {}", node));
        return placements_.at(node);
    };
    const glm::dmat4 placement = placementOf(nodeIndex);
    const tinygltf::Node& node = model_.nodes[nodeIndex];
    const tinygltf::Mesh& source = gltfItem(model_.meshes, node.mesh, "mesh");
    const tinygltf::Primitive& primitive = gltfItem(source.primitives, primitiveIndex, "primitive");
    Mesh mesh = readPrimitive(model_, primitive, node.weights.empty() ? source.weights : node.weights);

    std::vector<glm::dmat4> bones;
    if (node.skin >= 0) {
        const tinygltf::Skin& skin = gltfItem(model_.skins, node.skin, "skin");
        const std::vector<double> unbind =
            skin.inverseBindMatrices >= 0 ? readAccessor(model_, skin.inverseBindMatrices, 16) : std::vector<double>();
        for (size_t i = 0; i < skin.joints.size(); ++i)
            bones.push_back(placementOf(skin.joints[i]) *
                            (16 * i < unbind.size() ? glm::make_mat4(&unbind[16 * i]) : glm::dmat4(1)));
    }
    AttributeReader reader{model_, primitive.attributes, mesh.positions.size()};
    const std::vector<glm::vec4> joints = reader.read<4>("JOINTS_0");
    const std::vector<glm::vec4> weights = reader.read<4>("WEIGHTS_0");
    const bool isSkinned = !bones.empty() && !joints.empty() && !weights.empty();
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        glm::dmat4 matrix = isSkinned ? glm::dmat4(0) : placement;
        for (int k = 0; isSkinned && k < 4; ++k)
            if (weights[i][k] > 0)
                matrix +=
                    double{weights[i][k]} * gltfItem(bones, static_cast<int>(std::min(joints[i][k], 1e9F)), "joint");
        const glm::dvec4 position = matrix * glm::dvec4(mesh.positions[i], 1);
        mesh.positions[i] = position / (isSkinned && position.w > 0 ? position.w : 1);
        if (!mesh.normals.empty() && glm::determinant(glm::dmat3(matrix)) != 0)
            mesh.normals[i] = glm::dvec3(mesh.normals[i]) * glm::inverse(glm::dmat3(matrix));
    }
    if (glm::determinant(placement) < 0)
        for (Triangle& triangle : mesh.triangles)
            std::swap(triangle[1], triangle[2]);
    return mesh;
}

Mesh GltfFile::mesh(const std::string& part) const {
    Mesh mesh;
    if (const auto placed = indicesIn(part, {"nodes/", "/primitives/"}); !placed.empty()) {
        mesh = posed(placed[0], placed[1]);
    } else if (const auto own = indicesIn(part, {"meshes/", "/primitives/"}); !own.empty()) {
        const tinygltf::Mesh& source = gltfItem(model_.meshes, own[0], "mesh");
        mesh = readPrimitive(model_, gltfItem(source.primitives, own[1], "primitive"), source.weights);
    } else if (!part.empty()) {
        throw InputError("a part is named as in #meshes/0/primitives/0 or #nodes/0/primitives/0");
    }
    for (auto placed = placements_.begin(); part.empty() && placed != placements_.end(); ++placed)
        if (const int source = model_.nodes[placed->first].mesh; source >= 0)
            for (size_t i = 0; i < gltfItem(model_.meshes, source, "mesh").primitives.size(); ++i)
                mesh.append(posed(placed->first, static_cast<int>(i)));
    if (mesh.positions.empty())
        throw InputError("it has no vertices");
    requireWithinLimits(mesh.positions.size(), mesh.triangles.size());
    requireValid(mesh);
    return mesh;
}

std::string GltfFile::image(const std::string& part) const {
    const std::vector<int> index = indicesIn(part, {"images/"});
    if (index.empty())
        throw InputError("a picture in it is named as in #images/0");
    const tinygltf::Image& image = gltfItem(model_.images, index[0], "image");
    if (image.bufferView >= 0)
        return std::string(bytesOfView(model_, image.bufferView));
    if (image.image.empty())
        throw InputError(fmt::format("cannot find its picture '{:.200}'", unescapeUri(image.uri)));
    return {image.image.begin(), image.image.end()};
}

} // namespace isograd
