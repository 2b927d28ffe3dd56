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

} // namespace

std::string generateSceneFeatures(const Scene& scene, bool isForDerivatives) {
    constexpr std::array kNormalMethods{"Autodiff", "Forward", "Differences"};
    constexpr std::array kFilterings{"Autodiff", "Neighbours", "None"};
    const RenderSettings& render = scene.render;
    return fmt::format("import isograd;\n"
                       "__exported import engine.scene.options;\n"
                       "static const NormalMethod kNormalMethod = NormalMethod.{};\n"
                       "static const Filtering kFiltering = Filtering.{};\n"
                       "static const bool kAlwaysMarch = {};\n"
                       "static const bool kHasSteepShapes = {};\n"
                       "static const bool kHasMeshes = {};\n"
                       "static const bool kHasMeshOperands = {};\n"
                       "static const bool kHasLights = {};\n"
                       "static const bool kHasAreaLights = {};\n"
                       "static const bool kHasMirrors = {};\n"
                       "static const bool kHasMedia = {};\n"
                       "static const bool kHasCaustics = {};\n"
                       "static const bool kIsTransparent = {};\n"
                       "static const bool kHasTextures = {};\n"
                       "static const bool kHasImageTextures = {};\n",
                       kNormalMethods.at(static_cast<size_t>(render.normals)),
                       kFilterings.at(static_cast<size_t>(filteringOf(scene, isForDerivatives))),
                       render.intersection == Intersection::March, hasSteepShapes(scene), scene.hasMeshObjects(),
                       std::ranges::any_of(scene.meshes, &MeshUse::isOperand), !scene.lights.empty(),
                       !scene.emissionTypes.empty(), scene.hasMirrors(), scene.hasMedia(), scene.mayHaveCaustics(),
                       render.transparent, hasTextures(scene),
                       std::ranges::any_of(scene.images, [](const ImageUse& image) { return !image.isEnvironment; }));
}

} // namespace isograd
