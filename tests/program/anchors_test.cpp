// See "Anchors" in isograd.slang.

#include "program/kernel.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <glm/vec2.hpp>

using namespace isograd;
using namespace isograd::test;

namespace {

/// One of each kind, each of whose methods has a slope.
constexpr const char* kUsersTypes = R"(import isograd;
struct Ball : ISDF
{
    [Differentiable] float dist(float3 p) { return norm(p) - 1; }
    [Differentiable] override Coordinates coordinates(float3 p) { return { 3 * p.xy, true, 0 }; }
}
struct Circle : IProfile { [Differentiable] float dist(float2 p) { return 2 * p.x; } }
struct Steps : IParts
{
    int count() { return 2; }
    [Differentiable] float dist(int index, float3 p) { return p.x - index; }
}
struct Ramp : ITexture { [Differentiable] float3 evaluate(TexturePoint at) { return at.position; } }
struct ChalkBsdf : IBsdf
{
    float3 color;
    [Differentiable] float3 eval(float3 wo, float3 wi) { return color + wi; }
}
struct Chalk : IMaterial
{
    typealias Bsdf = ChalkBsdf;
    [Differentiable] ChalkBsdf bsdf(TexturePoint at) { return { at.position }; }
}
struct Glow : ILight
{
    [Differentiable] LightSample sample(float3 receiver, no_diff float2 u) { return { receiver, 1, receiver, 0 }; }
    [Differentiable] override DistantLight along(float3 direction) { return { 2 * direction, 0 }; }
}
struct Dusk : IEnvironment { [Differentiable] float3 radiance(float3 direction) { return direction; } }
struct Slit : ICamera
{
    [Differentiable] DRay generateRay(float2 film, no_diff float2 lens) { return { film.xyy, film.xyy }; }
}
#if 0
struct Unused : ISDF {}
#endif
// The file ends in a comment.)";

/// A number that depends on `p` through each method of `x`.
const std::map<TypeKind, std::string> kUses = {
    {TypeKind::Shape, "x.dist(p) + x.coordinates(p).uv.x"},
    {TypeKind::Profile, "x.dist(p.xy)"},
    {TypeKind::Parts, "x.dist(1, p)"},
    {TypeKind::Material, "x.bsdf(pointAt(p)).eval(p, p).x"},
    {TypeKind::Texture, "x.evaluate(pointAt(p)).x"},
    {TypeKind::Light, "x.sample(p, float2(0.5)).direction.x + dot(x.along(p).radiance, p)"},
    {TypeKind::Environment, "x.radiance(p).x"},
    {TypeKind::Camera, "x.generateRay(p.xy, float2(0)).at(1).x"}};

/// For each type, a shape that holds it and calls its methods directly.
std::string holdersOf(const std::vector<const TypeInfo*>& types, const std::string& imports) {
    std::string text =
        imports + "[Differentiable] TexturePoint pointAt(float3 p) { return { p, p, p.xy, true, {} }; }\n";
    for (size_t i = 0; i < types.size(); ++i)
        text +=
            fmt::format("struct Holder{} : ISDF {{ {} x; [Differentiable] float dist(float3 p) {{ return {}; }} }}\n",
                        i, types[i]->slangName, kUses.at(types[i]->kind));
    return text;
}

/// A kernel for two slopes of each type: by differences through its interface, and by autodiff through its holder.
std::string probeOf(const std::vector<const TypeInfo*>& types, const std::string& imports) {
    std::string text = imports + "import holders;\nRWStructuredBuffer<float2> slopes;\n";
    for (const auto& [name, kind] : kInterfaces)
        text += fmt::format("float use{}<T : {}>(T x, float3 p) {{ return {}; }}\n", static_cast<int>(kind), name,
                            kUses.at(kind));
    text += R"([shader("compute")] [numthreads(1, 1, 1)] void main() {
        let p = float3(0.9, 0.7, 0.3);
        let along = float3(1, 0.5, 0.2);)";
    for (size_t i = 0; i < types.size(); ++i)
        text += fmt::format("{1} x{0} = {{}};\n"
                            "slopes[{0}].x = (use{2}(x{0}, p + along / 200) - use{2}(x{0}, p - along / 200)) * 100;\n"
                            "slopes[{0}].y = dot(reverseGradient(Holder{0}(x{0}), p), along);\n",
                            i, types[i]->slangName, static_cast<int>(types[i]->kind));
    return text + "}";
}

} // namespace

TEST_CASE("a method keeps its derivative in another module, after a call through its interface") {
    const TempFolder folder;
    const std::vector modules = {folder.write("types.slang", kUsersTypes)};
    const Catalog catalog = context().compiler().reflect(modules);
    std::vector<const TypeInfo*> types;
    for (const TypeInfo& type : catalog.types) {
        const bool hasImage =
            std::ranges::any_of(type.fields, [](const FieldInfo& field) { return field.type.name == "Image"; });
        if (type.kind != TypeKind::Plain && type.parameters.empty() && !hasImage)
            types.push_back(&type);
    }

    const std::string imports = fmt::format("import isograd;\nimport {};\n", catalog.userImports[0]);
    const Buffer slopes(context().device(), types.size() * sizeof(glm::vec2));
    Kernel(context(), {.module = "probe",
                       .userModules = modules,
                       .anchors = catalog.anchors,
                       .generated = {{"probe", probeOf(types, imports)}, {"holders", holdersOf(types, imports)}}})
        .bind("slopes", slopes)
        .run(1);
    const auto found = slopes.download<glm::vec2>();
    for (size_t i = 0; i < types.size(); ++i) {
        INFO(types[i]->name);
        CHECK(found[i].y == Approx(found[i].x).margin(2e-3));
        if (types[i]->isUser || types[i]->kind == TypeKind::Shape || types[i]->kind == TypeKind::Profile)
            CHECK(found[i].x != 0);
    }
}
