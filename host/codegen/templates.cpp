#include "codegen/templates.h"

#include "codegen/generate.h"
#include "codegen/open_types.h"
#include "codegen/scene_features.h"
#include "scene/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace isograd {
namespace {

/// A linked function fills its value's arrays at each call. Beyond this many numbers, that would slow the march.
constexpr uint32_t kMaxArrayWords = 64;

constexpr size_t kStructsInGroup = 12;

struct Argument {
    std::string_view type;
    std::string_view name;
};

/// A hole of slang/linking/holes.slang, without its first two parameters.
struct Method {
    std::string_view result;
    std::string_view name;
    std::vector<Argument> arguments = {};
};

std::vector<Method> methodsOf(TypeKind kind, FunctionSet set) {
    const Argument p{"float3", "p"};
    const Argument u{"float2", "u"};
    const Argument film{"float2", "film"};
    const Method distance{"float", "distance", {p}};
    const Method gradient{"float3", "gradient", {p}};
    const Method exactness{"int", "exactness"};
    const Method radiance{"float3", "radiance", {p}};
    const Method ray{"float2x3", "ray", {film, u}};
    const bool isBackward = set == FunctionSet::Derivatives;
    switch (kind) {
    case TypeKind::Profile:
        return isBackward ? std::vector{distance} : std::vector{distance, gradient, exactness};
    case TypeKind::Shape:
        if (isBackward)
            return {distance, {"float2", "uv", {p}}};
        return {distance,
                gradient,
                exactness,
                {"float2x4", "bounds"},
                {"float2", "intersect", {p, {"float3", "way"}}},
                {"float2x4", "sightline", {film}},
                {"float4", "coordinates", {p}},
                {"float2", "uvChange", {p, {"float3", "dp"}}}};
    case TypeKind::Texture:
        return {{"float3", "evaluate", {{"float3x3", "point"}, {"float4x3", "footprint"}}}};
    case TypeKind::Light:
        return {{"float2x4", "sampleLight", {p, u}}, {"float4", "along", {p}}};
    case TypeKind::Environment:
        if (isBackward)
            return {radiance};
        return {radiance,
                {"bool", "isSampled"},
                {"float3", "sampleSky", {u}},
                {"float", "pdf", {p}},
                {"float3", "blurred", {p, {"float", "angle"}}}};
    case TypeKind::Camera:
        return isBackward ? std::vector{ray}
                          : std::vector{ray, {"float2x3", "rayChange", {film, {"float2", "change"}, u}}};
    default:
        return {};
    }
}

/// Each argument after a comma. In the pattern, {0} is its type and {1} its name.
std::string listOf(std::span<const Argument> arguments, std::string_view pattern) {
    std::string text;
    for (const Argument& each : arguments)
        text += ", " + fmt::format(fmt::runtime(pattern), each.type, each.name);
    return text;
}

std::string functionNameFor(std::string_view type, std::string_view method) {
    return fmt::format("{}_{}_", type, method);
}

std::string ownName(size_t index) {
    return fmt::format("Own{}", index);
}

/// Collects the functions of some types in a module. Its entry point calls each, since Slang compiles no others.
class FunctionModule {
public:
    FunctionModule(Loaders& loaders, FunctionSet set) : loaders_(loaders), set_(set) {}

    void add(const Layout& type, TypeKind kind, std::string_view name) {
        const std::string value = fmt::format(
            fmt::runtime(kind == TypeKind::Profile ? "column_({}(words))" : "{}(words)"), loaders_.functionFor(type));
        for (const Method& method : methodsOf(kind, set_)) {
            const std::string use = fmt::format("{}_({}{})", method.name, value, listOf(method.arguments, "{1}"));
            if (set_ == FunctionSet::Values)
                addFunction(functionNameFor(name, method.name), method, "let words = OwnWords_();\n    return " + use);
            else
                addBackward(name, method, use);
        }
    }

    std::string text(const std::vector<std::string>& imports) const {
        return fmt::format("import linking.methods;\n{}\n{}{}[shader(\"compute\")]\n[numthreads(1, 1, 1)]\n"
                           "void callAll_()\n{{\n    let x = quadAt_(uint(unknown_[0].x));\n{}}}\n",
                           importsOf(imports), loaders_.text(), functions_, calls_);
    }

private:
    void addFunction(const std::string& name, const Method& method, const std::string& body) {
        functions_ += fmt::format("[noinline]\n{} {}(uint whose, uint2 at{})\n{{\n    {};\n}}\n\n", method.result, name,
                                  listOf(method.arguments, "{0} {1}"), body);
        const bool isMatrix = method.result.find('x') != std::string_view::npos;
        calls_ += fmt::format("    unknown_[{}].x = {}(uint(x.x), uint2(x.yz){}){}.x;\n", ++count_, name,
                              listOf(method.arguments, "{0}(x.w)"), isMatrix ? "[0]" : "");
    }

    /// Only a method's first argument has a derivative.
    void addBackward(std::string_view type, const Method& method, const std::string& use) {
        const std::string tracked = functionNameFor(type, method.name);
        const Argument first = method.arguments[0];
        const auto rest = std::span(method.arguments).subspan(1);
        functions_ += fmt::format("[Differentiable]\n{} {}(TrackedWords_ words, {} {}{})\n{{\n    return {};\n}}\n\n",
                                  method.result, tracked, first.type, first.name, listOf(rest, "no_diff {0} {1}"), use);
        Method backward{first.type, "", method.arguments};
        backward.arguments.insert(backward.arguments.begin(), {"uint3", "place"});
        backward.arguments.push_back({method.result, "incoming"});
        addFunction(functionNameFor(type, fmt::format("{}Backward", method.name)), backward,
                    fmt::format("var pair = diffPair({});\n    bwd_diff({})(TrackedWords_(place), pair{}, incoming);\n"
                                "    return pair.d",
                                first.name, tracked, listOf(rest, "{1}")));
    }

    Loaders& loaders_;
    FunctionSet set_;
    std::string functions_;
    std::string calls_;
    int count_ = 0;
};

bool fitsOneFunction(const Layout& type) {
    return std::ranges::none_of(type.fields, [](const Field& field) {
        return field.kind == FieldKind::Parts || (field.length > 0 && field.words() > kMaxArrayWords) ||
               (field.layout != nullptr && !fitsOneFunction(*field.layout));
    });
}

} // namespace

SceneTypes::SceneTypes(const Scene& scene)
    : lists{scene.shapeTypes,    fieldTypesOf(scene), partTypesOf(scene),         scene.materialTypes,
            scene.emissionTypes, scene.lightTypes,    {scene.environment.layout}, {scene.camera.layout}},
      catalog_(scene.catalog), layouts_(scene.layouts), canBeLinked_(fitsTemplateFeatures(scene)) {
    for (const TypeList& list : lists)
        for (const Layout* type : list)
            if (type != nullptr)
                survey(*type);
}

void SceneTypes::survey(const Layout& type) {
    const TypeInfo* info = type.isParts() ? nullptr : catalog_->findBySlangName(type.structName);
    if (info == nullptr || !info->isUser) {
        for (const Layout* argument : type.arguments)
            survey(*argument);
    } else if (!isOwn(type)) {
        own_.push_back(&type);
        // Only the library's materials and meshes are in the templates.
        canBeLinked_ &=
            info->kind != TypeKind::Material && info->attribute("MadeOfTriangles") == nullptr && fitsOneFunction(type);
    }
}

bool SceneTypes::isOwn(const Layout& type) const {
    return std::ranges::find(own_, &type) != own_.end();
}

std::string SceneTypes::functionName(const Layout& type, std::string_view method) const {
    return functionNameFor(isOwn(type) ? ownName(std::ranges::find(own_, &type) - own_.begin()) : type.structName,
                           method);
}

uint32_t SceneTypes::wordOf(const Layout& type, uint32_t word) const {
    if (!isOwn(type))
        for (const Field& field : type.fields)
            word += field.kind == FieldKind::Struct && field.offset <= word ? field.words() : 0;
    return word;
}

uint32_t SceneTypes::materialIndex(const Layout& material) const {
    const std::vector<const TypeInfo*> all = libraryStructs(*catalog_, TypeKind::Material);
    return static_cast<uint32_t>(std::ranges::find(all, material.structName, &TypeInfo::slangName) - all.begin());
}

std::map<std::string, std::string> generateTemplateModules(const Catalog& catalog) {
    OpenTypes open(catalog, true);
    TypeList materials;
    TypeList meshes;
    for (const TypeInfo* type : libraryStructs(catalog, TypeKind::Material))
        materials.push_back(&open.layoutOf(*type));
    for (const TypeInfo* type : libraryStructs(catalog, TypeKind::Shape))
        if (type->attribute("MadeOfTriangles") != nullptr)
            meshes.push_back(&open.layoutOf(*type));
    return {{"scene_types", "__exported import linking.switches;\n"},
            {"scene_features", generateTemplateFeatures()},
            {"device_features", generateDeviceFeatures({})},
            {"library_loaders",
             generateLibraryLoaders(open, materials, meshes, open.layoutOf(libraryType(catalog, "Placement")))}};
}

std::vector<std::vector<const TypeInfo*>> libraryGroups(const Catalog& catalog) {
    std::vector<std::vector<const TypeInfo*>> groups;
    for (const auto& [name, kind] : kInterfaces) {
        if (methodsOf(kind, FunctionSet::Values).empty())
            continue;
        for (const TypeInfo* type : libraryStructs(catalog, kind)) {
            if (groups.empty() || groups.back().size() == kStructsInGroup)
                groups.emplace_back();
            groups.back().push_back(type);
        }
    }
    return groups;
}

std::string generateLibraryFunctions(const Catalog& catalog, const std::vector<const TypeInfo*>& group,
                                     FunctionSet set) {
    OpenTypes open(catalog, set == FunctionSet::Derivatives);
    FunctionModule module(open, set);
    for (const TypeInfo* type : group)
        module.add(open.layoutOf(*type), type->kind, type->slangName);
    return module.text({});
}

std::string generateOwnFunctions(const Catalog& catalog, const SceneTypes& types, FunctionSet set) {
    Loaders loaders(catalog);
    FunctionModule module(loaders, set);
    for (size_t i = 0; i < types.own().size(); ++i)
        module.add(*types.own()[i], catalog.findBySlangName(types.own()[i]->structName)->kind, ownName(i));
    return module.text(catalog.userImports);
}

} // namespace isograd
