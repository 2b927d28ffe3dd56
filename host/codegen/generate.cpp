#include "codegen/generate.h"

#include "codegen/scene_features.h"
#include "compiler/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace isograd {
namespace {

constexpr const char* kEngineImports = "// Generated from a scene's types. See engine/scene/loading.slang.\n\n"
                                       "import isograd;\n"
                                       "import engine.geometry.part_grid;\n"
                                       "import engine.scene.absent;\n"
                                       "import engine.scene.loading;\n"
                                       "import engine.scene.nested;\n"
                                       "import engine.scene.options;\n";

/// The types of one kind, and what stands in if there are none. A null is a case that never comes.
struct Cases {
    std::vector<const Layout*> types;
    std::string_view absent;
};

/// A function that loads the type that `type` names and returns `use` of it, in which {} is the value.
std::string writeSwitch(Loaders& loaders, std::string_view signature, const Cases& cases, std::string_view use) {
    std::vector<std::string> expressions;
    expressions.reserve(cases.types.size());
    for (const Layout* type : cases.types)
        expressions.push_back(type != nullptr ? fmt::format(fmt::runtime(use), loaders.functionFor(*type) + "(source)")
                                              : "");
    if (std::ranges::all_of(expressions, &std::string::empty))
        return fmt::format("{}\n{{\n    {} absent = {{}};\n    return {};\n}}\n\n", signature, cases.absent,
                           fmt::format(fmt::runtime(use), "absent"));
    return fmt::format("{}\n{{\n{}}}\n\n", signature, returnOneOf(expressions, "    "));
}

std::string writeNamedLoader(Loaders& loaders, std::string_view name, const Layout& type) {
    const std::string function = loaders.functionFor(type);
    return fmt::format(
        "[Differentiable]\n{} {}<Source_ : IParameters>(no_diff Source_ source)\n{{\n    return {}(source);\n}}\n\n",
        loaders.resultFor(type), name, function);
}

/// The names are for a query with derivatives, for one without, and for the medium.
std::string writeMaterialSwitches(Loaders& loaders, const Cases& materials, std::array<std::string_view, 3> names) {
    std::string text = writeSwitch(
        loaders,
        fmt::format("[Differentiable]\nR_ {}<R_ : IDifferentiable, Q_ : IMaterialQuery<R_>, Source_ : IParameters>"
                    "(uint type, no_diff Source_ source, Q_ query)",
                    names[0]),
        materials, "query.ask({})");
    text += writeSwitch(
        loaders,
        fmt::format(
            "R_ {}<R_, Q_ : IFixedMaterialQuery<R_>, Source_ : IParameters>(uint type, Source_ source, Q_ query)",
            names[1]),
        materials, "query.ask({})");
    return text +
           writeSwitch(
               loaders,
               fmt::format("[Differentiable]\nMedium {}<Source_ : IParameters>(uint type, no_diff Source_ source)",
                           names[2]),
               materials, "{}.medium()");
}

std::string writeMeshSwitch(Loaders& loaders, const Cases& meshes) {
    return writeSwitch(loaders, "MeshSurface meshSurface<Source_ : IParameters>(uint type, Source_ source)", meshes,
                       "{}.surface()");
}

void collectPartTypes(const Layout& type, std::map<std::string, const Layout*>& byName) {
    for (const Layout* argument : type.arguments) {
        if (type.isParts())
            byName.emplace(argument->name, argument);
        collectPartTypes(*argument, byName);
    }
}

} // namespace

std::vector<const Layout*> partTypesOf(const Scene& scene) {
    std::map<std::string, const Layout*> byName;
    for (const Layout* shape : scene.shapeTypes)
        collectPartTypes(*shape, byName);
    std::vector<const Layout*> types;
    types.reserve(byName.size());
    for (const auto& [name, type] : byName)
        types.push_back(type);
    return types;
}

std::vector<const Layout*> fieldTypesOf(const Scene& scene) {
    std::vector<const Layout*> types = scene.shapeTypes;
    std::ranges::replace_if(
        types, [&](const Layout* type) { return scene.isMesh(*type); }, nullptr);
    return types;
}

std::string generateLibraryLoaders(Loaders& loaders, const std::vector<const Layout*>& materials,
                                   const std::vector<const Layout*>& meshes, const Layout& placement) {
    std::string switches = writeMaterialSwitches(loaders, {materials, "AbsentMaterial"},
                                                 {"withLibraryMaterial", "withFixedLibraryMaterial", "libraryMedium"});
    switches += writeMeshSwitch(loaders, {meshes, "AbsentMesh"});
    switches += writeNamedLoader(loaders, "loadPlacement", placement);
    return kEngineImports + importsOf({"linking.stand_ins"}) + loaders.text() + switches;
}

std::map<std::string, std::string> generateModules(const Scene& scene) {
    return {{"scene_types", generateSceneTypes(scene)},
            {"scene_features", generateSceneFeatures(scene)},
            {"device_features", generateDeviceFeatures({})}};
}

std::string generateStartShapes(const Scene& scene, const std::vector<const Layout*>& types) {
    Loaders loaders(*scene.catalog);
    const std::string choice =
        writeSwitch(loaders, "float startDistance<Source_ : IParameters>(uint type, Source_ source, float3 p)",
                    {types, "AbsentShape"}, "{}.dist(p)");
    return kEngineImports + importsOf(scene.catalog->userImports) + loaders.text() + choice;
}

std::string generateSceneTypes(const Scene& scene) {
    const Cases shapes{scene.shapeTypes, "AbsentShape"};
    const Cases fields{fieldTypesOf(scene), "AbsentShape"};
    Cases meshes{scene.shapeTypes, "AbsentMesh"};
    for (const Layout*& type : meshes.types)
        type = scene.isMesh(*type) ? type : nullptr;
    const Cases materials{scene.materialTypes, "AbsentMaterial"};
    const Cases emissions{scene.emissionTypes, "AbsentTexture"};
    const Cases lights{scene.lightTypes, "AbsentLight"};
    const auto differentiable = [](std::string_view head, std::string_view parameters) {
        return fmt::format("[Differentiable]\n{}<Source_ : IParameters>(uint type, no_diff Source_ source, {})", head,
                           parameters);
    };

    Loaders loaders(*scene.catalog);
    // Without meshes, a switch over all shapes serves, and Slang is spared another.
    const auto writeFieldSwitch = [&](std::string_view signature, std::string_view use, std::string_view overAll) {
        return scene.hasMeshObjects() ? writeSwitch(loaders, signature, fields, use)
                                      : fmt::format("{}\n{{\n    return {};\n}}\n\n", signature, overAll);
    };
    std::string entries = writeNamedLoader(loaders, "loadPlacement", *scene.placementType);
    entries += writeNamedLoader(loaders, "loadCamera", *scene.camera.layout);
    entries += writeNamedLoader(loaders, "loadEnvironment", *scene.environment.layout);
    entries += writeSwitch(
        loaders, "R_ withShape<R_, Q_ : IShapeQuery<R_>, Source_ : IParameters>(uint type, Source_ source, Q_ query)",
        shapes, "query.ask({})");
    entries += writeMaterialSwitches(loaders, materials, {"withMaterial", "withFixedMaterial", "mediumOf"});
    entries += writeSwitch(
        loaders,
        "[Differentiable]\nR_ withMovingField<R_ : IDifferentiable, Q_ : IMovingShapeQuery<R_>, Source_ : IParameters>"
        "(uint type, no_diff Source_ source, Q_ query)",
        fields, "query.ask({})");
    entries += writeSwitch(loaders, "float partDistance<Source_ : IParameters>(uint type, Source_ source, float3 p)",
                           {partTypesOf(scene), "AbsentShape"}, "{}.dist(p)");
    entries += writeSwitch(loaders, differentiable("float shapeDistance", "float3 p"), shapes, "{}.dist(p)");
    entries += writeFieldSwitch(
        "R_ withField<R_, Q_ : IShapeQuery<R_>, Source_ : IParameters>(uint type, Source_ source, Q_ query)",
        "query.ask({})", "withShape<R_>(type, source, query)");
    entries += writeFieldSwitch(differentiable("float fieldDistance", "float3 p"), "{}.dist(p)",
                                "shapeDistance(type, source, p)");
    entries += writeMeshSwitch(loaders, meshes);
    entries +=
        writeSwitch(loaders, differentiable("Coordinates shapeCoordinates", "float3 p"), shapes, "{}.coordinates(p)");
    entries +=
        writeSwitch(loaders, differentiable("float3 emissionAt", "TexturePoint at"), emissions, "{}.evaluate(at)");
    entries += writeSwitch(loaders, differentiable("LightSample sampleLight", "float3 receiver, no_diff float2 u"),
                           lights, "{}.sample(receiver, u)");
    entries += writeSwitch(loaders, differentiable("DistantLight lightAlong", "float3 direction"), lights,
                           "{}.along(direction)");

    return kEngineImports + importsOf(scene.catalog->userImports) + '\n' + loaders.text() + entries;
}

} // namespace isograd
