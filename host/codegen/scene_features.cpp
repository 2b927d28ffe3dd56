#include "codegen/scene_features.h"

#include "compiler/catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace isograd {
namespace {

template <typename Test>
bool anyMaterial(const Scene& scene, Test test) {
    return std::ranges::any_of(scene.materialTypes, [&](const Layout* material) {
        return test(*scene.catalog->findBySlangName(material->structName));
    });
}

bool hasSteepShapes(const Scene& scene) {
    return std::ranges::any_of(scene.shapeTypes, [&](const Layout* type) { return scene.mayBeSteep(*type); });
}

bool hasTextures(const Scene& scene) {
    const auto varies = [](const Layout* texture) { return !texture->isConstantTexture; };
    const auto isTextured = [&](const Layout* material) { return std::ranges::any_of(material->arguments, varies); };
    return std::ranges::any_of(scene.materialTypes, isTextured) || std::ranges::any_of(scene.emissionTypes, varies);
}

/// Footprints take long to compile. The library's materials only hand them to textures; a user's may read them.
Filtering filteringOf(const Scene& scene, bool isForDerivatives) {
    const bool isOfUse = hasTextures(scene) || anyMaterial(scene, [](const TypeInfo& type) { return type.isUser; });
    const bool isForced = isForDerivatives && scene.render.filtering == Filtering::None;
    return !isOfUse ? Filtering::None : isForced ? Filtering::Autodiff : scene.render.filtering;
}

bool hasMeshOperands(const Scene& scene) {
    return std::ranges::any_of(scene.meshes, &MeshUse::isOperand);
}

struct Flag {
    const char* name;
    bool (*holds)(const Scene&);
};

constexpr std::array<Flag, 11> kFlags = {{
    {"kAlwaysMarch", [](const Scene& scene) { return scene.render.intersection == Intersection::March; }},
    {"kHasSteepShapes", hasSteepShapes},
    {"kHasMeshes", [](const Scene& scene) { return scene.hasMeshObjects(); }},
    {"kHasLights", [](const Scene& scene) { return !scene.lights.empty(); }},
    {"kHasAreaLights", [](const Scene& scene) { return !scene.emissionTypes.empty(); }},
    {"kHasMirrors", [](const Scene& scene) { return scene.hasMirrors(); }},
    {"kHasMedia", [](const Scene& scene) { return scene.hasMedia(); }},
    {"kHasCaustics", [](const Scene& scene) { return scene.mayHaveCaustics(); }},
    {"kIsTransparent", [](const Scene& scene) { return scene.render.transparent; }},
    {"kHasTextures", hasTextures},
    {"kHasImageTextures",
     [](const Scene& scene) {
         return std::ranges::any_of(scene.images, [](const ImageUse& image) { return !image.isEnvironment; });
     }},
}};

/// The ids of a template's specialisation constants. Those below belong to `Needs`.
constexpr uint32_t kFilteringId = 16;
constexpr uint32_t kFirstFlagId = 17;

std::string startOfModule(Normals normals, bool hasMeshOperands) {
    constexpr std::array kNormalMethods{"Autodiff", "Forward", "Differences"};
    return fmt::format("import isograd;\n__exported import engine.scene.options;\n"
                       "static const NormalMethod kNormalMethod = NormalMethod.{};\n"
                       "static const bool kHasMeshOperands = {};\n",
                       kNormalMethods.at(static_cast<size_t>(normals)), hasMeshOperands);
}

} // namespace

std::string generateSceneFeatures(const Scene& scene, bool isForDerivatives) {
    std::string text = startOfModule(scene.render.normals, hasMeshOperands(scene));
    text += fmt::format("static const int kFiltering = {};\n", static_cast<int>(filteringOf(scene, isForDerivatives)));
    for (const Flag& flag : kFlags)
        text += fmt::format("static const bool {} = {};\n", flag.name, flag.holds(scene));
    return text;
}

std::string generateTemplateFeatures() {
    std::string text = startOfModule(Normals::Autodiff, false);
    text += fmt::format("[vk::constant_id({})] const int kFiltering = 0;\n", kFilteringId);
    for (uint32_t id = kFirstFlagId; const Flag& flag : kFlags)
        text += fmt::format("[vk::constant_id({})] const bool {} = true;\n", id++, flag.name);
    return text;
}

bool fitsTemplateFeatures(const Scene& scene) {
    return scene.render.normals == Normals::Autodiff && !hasMeshOperands(scene);
}

std::map<uint32_t, uint32_t> featureValues(const Scene& scene, bool isForDerivatives) {
    std::map<uint32_t, uint32_t> values = {{kFilteringId, static_cast<uint32_t>(filteringOf(scene, isForDerivatives))}};
    for (uint32_t id = kFirstFlagId; const Flag& flag : kFlags)
        values[id++] = flag.holds(scene) ? 1 : 0;
    return values;
}

std::string generateDeviceFeatures(const DeviceFeatures& features) {
    return fmt::format("static const bool kHasBufferAddresses = {};\nstatic const bool kHasFloatAtomics = {};\n"
                       "static const bool kSumsInSubgroups = {};\n",
                       features.hasBufferAddresses, features.hasFloatAtomics, features.hasSubgroupSums);
}

} // namespace isograd
