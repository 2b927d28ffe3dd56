#include "io/gltf_stage.h"

#include "io/gltf_accessors.h"
#include "io/gltf_file.h"
#include "scene/path.h"

#include <fmt/format.h>
#include <glm/gtx/euler_angles.hpp>

namespace isograd {
namespace {

template <typename Vector>
std::string tripleOf(const Vector& v) {
    return fmt::format("[{:.7g}, {:.7g}, {:.7g}]", v[0], v[1], v[2]);
}

/// The keys of a placement that equals the matrix. Empty if there is none, as for a shear.
std::string placementKeys(const glm::dmat4& matrix) {
    glm::dmat3 axes(matrix);
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    scale.x *= glm::determinant(axes) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis)
        axes[axis] /= scale[axis];
    for (int axis = 0; axis < 3; ++axis)
        if (!(std::abs(glm::dot(axes[axis], axes[(axis + 1) % 3])) < 1e-5))
            return {};
    glm::dvec3 angles;
    glm::extractEulerAngleZYX(glm::dmat4(axes), angles.z, angles.y, angles.x);
    return fmt::format("position = {}\nrotation = {}\nscale = {}\n", tripleOf(matrix[3]),
                       tripleOf(glm::degrees(angles) + 0.0), tripleOf(scale));
}

/// Names that differ from each other, and are as given where they can be.
class UniqueNames {
public:
    std::string take(const std::string& given, const char* otherwise) {
        const std::string stem = given.empty() ? otherwise : given;
        std::string name = stem;
        while (!taken_.insert(name).second)
            name = fmt::format("{}_{}", stem, ++repeats_[stem] + 1);
        return name;
    }

private:
    std::set<std::string> taken_{"floor", "subject"};
    std::map<std::string, int> repeats_;
};

class GltfStager {
public:
    GltfStager(const std::filesystem::path& file, MeshSources& sources)
        : file_(file), sources_(sources), gltf_(sources.gltf(file)), model_(gltf_.model()) {}

    GltfCast run() {
        for (const auto& [index, matrix] : gltf_.placements()) {
            const tinygltf::Node& node = model_.nodes[index];
            if (node.camera >= 0 && cast_.camera.empty())
                addCamera(gltfItem(model_.cameras, node.camera, "camera"), matrix);
            // Animations hide a node by scaling it to nothing.
            if (node.mesh >= 0 && glm::dmat3(matrix) != glm::dmat3(0))
                for (size_t i = 0; i < gltfItem(model_.meshes, node.mesh, "mesh").primitives.size(); ++i)
                    addObject(index, i, matrix);
        }
        if (objects_.empty())
            throw InputError("its scene has no triangles");
        for (const auto& [name, keys] : objects_)
            cast_.tables += fmt::format("\n[objects.{}]\n{}", objects_.size() == 1 ? "subject" : quoteKey(name), keys);
        return cast_;
    }

private:
    std::string nameOf(const std::string& part) const { return quoteString(file_.filename().string() + "#" + part); }

    void addCamera(const tinygltf::Camera& camera, const glm::dmat4& matrix) {
        const glm::dvec3 position = matrix[3];
        const glm::dvec3 ahead = -glm::normalize(glm::dvec3(matrix[2]));
        // The viewer turns about the target, so it lies as deep as the scene does.
        const Aabb box = sources_.mesh(file_)->mesh.bounds();
        const double depth = std::max(glm::dot(glm::dvec3(box.center()) - position, ahead), largest(box.size()) / 4.0);
        const tinygltf::OrthographicCamera& flat = camera.orthographic;
        const bool isFlat = camera.type == "orthographic";
        cast_.aspect = isFlat ? std::abs(flat.xmag / flat.ymag) : camera.perspective.aspectRatio;
        cast_.camera =
            fmt::format("type = \"{}Camera\"\nposition = {}\ntarget = {}\nup = {}\n{} = {:.7g}",
                        isFlat ? "Orthographic" : "Perspective", tripleOf(position), tripleOf(position + depth * ahead),
                        tripleOf(glm::normalize(glm::dvec3(matrix[1]))), isFlat ? "height" : "fov",
                        isFlat ? 2 * std::abs(flat.ymag) : glm::degrees(camera.perspective.yfov));
    }

    void addObject(int index, size_t primitiveIndex, const glm::dmat4& matrix) {
        const tinygltf::Node& node = model_.nodes[index];
        const tinygltf::Mesh& mesh = model_.meshes[node.mesh];
        const tinygltf::Primitive& primitive = mesh.primitives[primitiveIndex];
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES)
            return;
        const std::string placement = node.skin < 0 && node.weights.empty() ? placementKeys(matrix) : "";
        const std::string part = fmt::format("{}/{}/primitives/{}", placement.empty() ? "nodes" : "meshes",
                                             placement.empty() ? index : node.mesh, primitiveIndex);
        const bool isPainted = primitive.attributes.contains("COLOR_0");
        const std::string shape = fmt::format(R"({{ type = "Mesh", file = {}, smooth = {} }})", nameOf(part),
                                              primitive.attributes.contains("NORMAL"));
        objects_.emplace_back(
            objectNames_.take(node.name.empty() ? mesh.name : node.name, "node"),
            fmt::format("{}shape = {}\nmaterial = {}\n", placement, shape,
                        isPainted ? materialValue(primitive.material, part) : namedMaterial(primitive.material)));
    }

    std::string namedMaterial(int index) {
        if (!materials_.contains(index)) {
            const std::string value = materialValue(index, "");
            materials_[index] = materialNames_.take(index < 0 ? "" : model_.materials[index].name, "material");
            cast_.tables += fmt::format("{}{} = {}\n", materials_.size() == 1 ? "\n[materials]\n" : "",
                                        quoteKey(materials_[index]), value);
        }
        return quoteString(materials_[index]);
    }

    /// A texture times a factor, or that factor alone.
    std::string scaled(const tinygltf::TextureInfo& info, const std::string& factor) const {
        if (info.index < 0)
            return factor;
        const tinygltf::Texture& texture = gltfItem(model_.textures, info.index, "texture");
        const double image =
            extensionNumbers(texture.extensions, "EXT_texture_webp", "source", {1.0 * texture.source})[0];
        if (image < 0)
            return factor;
        return fmt::format(R"({{ type = "ImageTexture", file = {}, scale = {} }})",
                           nameOf(fmt::format("images/{:.0f}", image)), factor);
    }

    /// One number that a channel of a texture may scale.
    std::string scaledBy(const tinygltf::TextureInfo& info, int channel, double factor) const {
        std::string number = fmt::format("{:.7g}", std::clamp(factor, 0.0, 1.0));
        if (info.index < 0 || factor == 0)
            return number;
        return fmt::format(R"({{ type = "Channel", index = {}, texture = {} }})", channel, scaled(info, number));
    }

    /// `painted` is the part whose vertex colours count, if any do.
    std::string materialValue(int index, const std::string& painted) const {
        // The standard's default is a dull metal, which no author means.
        tinygltf::Material material;
        material.pbrMetallicRoughness.baseColorFactor.assign(4, painted.empty() ? 0.7 : 1);
        material.pbrMetallicRoughness.metallicFactor = 0;
        if (index >= 0)
            material = gltfItem(model_.materials, index, "material");
        const auto number = [&](const char* extension, const char* key, double otherwise) {
            return extensionNumbers(material.extensions, std::string("KHR_materials_") + extension, key,
                                    {otherwise})[0];
        };
        const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
        const bool isGlossy = material.extensions.contains("KHR_materials_pbrSpecularGlossiness");
        const double metallic = isGlossy ? 0 : pbr.metallicFactor;

        const GltfColor base = baseColorOf(material);
        std::string color = scaled(base.texture, tripleOf(base.factor));
        if (!painted.empty())
            color = fmt::format(R"({{ type = "MeshColors", file = {}, tint = {} }})", nameOf(painted), color);
        std::string keys =
            "roughness = " +
            scaledBy(pbr.metallicRoughnessTexture, 1,
                     isGlossy ? 1 - number("pbrSpecularGlossiness", "glossinessFactor", 1) : pbr.roughnessFactor);
        const double ior = std::clamp(number("ior", "ior", 1.5), 1.0, 10.0);
        if (const bool isPlain = pbr.metallicRoughnessTexture.index < 0;
            number("transmission", "transmissionFactor", 0) >= 0.5 && (metallic < 0.5 || !isPlain))
            keys = fmt::format(R"(type = "Glass", color = {}, {}, ior = {:.7g}{})", color, keys, ior,
                               absorptionKey(material));
        else if (metallic == 0)
            keys = fmt::format(R"(type = "Plastic", color = {}, {}, ior = {:.7g})", color, keys, ior);
        else if (metallic == 1 && isPlain)
            keys = fmt::format(R"(type = "Metal", color = {}, {})", color, keys);
        else
            keys = fmt::format(R"(type = "MetallicRoughness", color = {}, {}, metallic = {})", color, keys,
                               scaledBy(pbr.metallicRoughnessTexture, 2, metallic));

        std::vector<double> emission = material.emissiveFactor;
        emission.resize(3);
        for (double& channel : emission)
            channel *= number("emissive_strength", "emissiveStrength", 1);
        if (std::ranges::max(emission) > 0)
            keys += ", emission = " + scaled(material.emissiveTexture, tripleOf(emission));
        return "{ " + keys + " }";
    }

    static std::string absorptionKey(const tinygltf::Material& material) {
        const double distance =
            extensionNumbers(material.extensions, "KHR_materials_volume", "attenuationDistance", {0})[0];
        std::vector<double> rates =
            extensionNumbers(material.extensions, "KHR_materials_volume", "attenuationColor", {1, 1, 1});
        for (double& rate : rates)
            rate = std::abs(std::log(std::clamp(rate, 1e-6, 1.0))) / distance;
        return distance > 0 ? ", absorption = " + tripleOf(rates) : "";
    }

    const std::filesystem::path& file_;
    MeshSources& sources_;
    const GltfFile& gltf_;
    const tinygltf::Model& model_;
    GltfCast cast_;
    /// Names and keys.
    std::vector<std::pair<std::string, std::string>> objects_;
    std::map<int, std::string> materials_;
    UniqueNames objectNames_;
    UniqueNames materialNames_;
};

} // namespace

GltfCast castOfGltf(const std::filesystem::path& file, MeshSources& sources) {
    GltfStager stager(file, sources);
    try {
        return stager.run();
    } catch (const InputError& error) {
        if (std::string_view(error.what()).starts_with(file.string()))
            throw;
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
}

} // namespace isograd
