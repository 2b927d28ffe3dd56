#include "codegen/templates.h"

#include "codegen/generate.h"
#include "codegen/open_types.h"
#include "codegen/scene_features.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

/// A linked function fills its value's arrays at each call. Beyond this many numbers, that would slow the march.
constexpr uint32_t kMaxArrayWords = 64;

/// A hole of slang/linking/holes.slang. `any` is a value of each argument that Slang cannot know, given `float4 x`.
struct Method {
    std::string_view result;
    std::string_view name;
    std::string_view parameters = {};
    std::string_view arguments = {};
    std::string_view any = {};
};

std::vector<Method> methodsOf(TypeKind kind) {
    const auto atPoint = [](std::string_view result, std::string_view name) {
        return Method{result, name, ", float3 p", ", p", ", x.xyz"};
    };
    switch (kind) {
    case TypeKind::Profile:
        return {atPoint("float", "distance"), atPoint("float3", "gradient"), {"int", "exactness"}};
    case TypeKind::Shape:
        return {atPoint("float", "distance"),
                atPoint("float3", "gradient"),
                {"int", "exactness"},
                {"float2x4", "bounds"},
                {"float2", "intersect", ", float3 p, float3 way", ", p, way", ", x.xyz, x.yzw"},
                {"float2x4", "sightline", ", float2 screen", ", screen", ", x.xy"},
                atPoint("float4", "coordinates"),
                {"float2", "uvChange", ", float3 p, float3 dp", ", p, dp", ", x.xyz, x.yzw"}};
    case TypeKind::Texture:
        return {{"float3", "evaluate", ", float4x3 point, float3x2 uv, bool hasUv", ", point, uv, hasUv",
                 ", float4x3(x.x), float3x2(x.y), x.z > 0"}};
    case TypeKind::Light:
        return {{"float2x4", "sampleLight", ", float3 p, float2 u", ", p, u", ", x.xyz, x.zw"},
                atPoint("float4", "along")};
    case TypeKind::Environment:
        return {atPoint("float3", "radiance"),
                {"bool", "isSampled"},
                {"float3", "sampleSky", ", float2 u", ", u", ", x.xy"},
                atPoint("float", "pdf"),
                {"float3", "blurred", ", float3 p, float angle", ", p, angle", ", x.xyz, x.w"}};
    case TypeKind::Camera:
        return {{"float2x3", "ray", ", float2 film, float2 lens", ", film, lens", ", x.xy, x.zw"},
                {"float2x3", "rayChange", ", float2 film, float2 change, float2 lens", ", film, change, lens",
                 ", x.xy, x.yz, x.zw"}};
    default:
        return {};
    }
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
    explicit FunctionModule(Loaders& loaders) : loaders_(loaders) {}

    void add(const Layout& type, TypeKind kind, std::string_view name) {
        std::string value = loaders_.functionFor(type) + "(OwnWords_())";
        value = kind == TypeKind::Profile ? "column_(" + value + ")" : value;
        for (const Method& method : methodsOf(kind)) {
            const std::string function = functionNameFor(name, method.name);
            functions_ += fmt::format("[noinline]\n{} {}(uint whose, uint2 at{})\n{{\n    return {}_({}{});\n}}\n\n",
                                      method.result, function, method.parameters, method.name, value, method.arguments);
            const bool isMatrix = method.result.find('x') != std::string_view::npos;
            calls_ += fmt::format("    unknown_[{}].x = {}(uint(x.x), uint2(x.yz){}){}.x;\n", ++count_, function,
                                  method.any, isMatrix ? "[0]" : "");
        }
    }

    std::string text(const std::vector<std::string>& imports) const {
        return fmt::format("import linking.methods;\n{}\n{}{}[shader(\"compute\")]\n[numthreads(1, 1, 1)]\n"
                           "void callAll_()\n{{\n    let x = quadAt_(uint(unknown_[0].x));\n{}}}\n",
                           importsOf(imports), loaders_.text(), functions_, calls_);
    }

private:
    Loaders& loaders_;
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
      features(featureValues(scene)), catalog_(scene.catalog), layouts_(scene.layouts),
      canBeLinked_(fitsTemplateFeatures(scene)) {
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
    OpenTypes open(catalog);
    TypeList materials;
    TypeList meshes;
    for (const TypeInfo* type : libraryStructs(catalog, TypeKind::Material))
        materials.push_back(&open.layoutOf(*type));
    for (const TypeInfo* type : libraryStructs(catalog, TypeKind::Shape))
        if (type->attribute("MadeOfTriangles") != nullptr)
            meshes.push_back(&open.layoutOf(*type));
    return {{"scene_types", "__exported import linking.switches;\n"},
            {"scene_features", generateTemplateFeatures()},
            {"library_loaders", generateLibraryLoaders(open, materials, meshes)}};
}

std::string generateLibraryFunctions(const Catalog& catalog) {
    OpenTypes open(catalog);
    FunctionModule module(open);
    for (const auto& [name, kind] : kInterfaces)
        if (!methodsOf(kind).empty())
            for (const TypeInfo* type : libraryStructs(catalog, kind))
                module.add(open.layoutOf(*type), kind, type->slangName);
    return module.text({});
}

std::string generateOwnFunctions(const Catalog& catalog, const SceneTypes& types) {
    Loaders loaders(catalog);
    FunctionModule module(loaders);
    for (size_t i = 0; i < types.own().size(); ++i)
        module.add(*types.own()[i], catalog.findBySlangName(types.own()[i]->structName)->kind, ownName(i));
    return module.text(catalog.userImports);
}

} // namespace isograd
