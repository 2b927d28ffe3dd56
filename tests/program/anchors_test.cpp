// See host/compiler/worker/anchors.h.

#include "platform/files.h"
#include "platform/installation.h"
#include "program/kernel.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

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
    text += "export float tensorEntry(Tensor tensor, uint index) { return 0.1 * index; }\n";
    for (const auto& [name, kind] : kInterfaces)
        text += fmt::format("float use{}<T : {}>(T x, float3 p) {{ return {}; }}\n", static_cast<int>(kind), name,
                            kUses.at(kind));
    text += R"([shader("compute")] [numthreads(1, 1, 1)] void main() {
        let p = float3(0.9, 0.7, 0.3);
        let along = float3(1, 0.5, 0.2);)";
    for (size_t i = 0; i < types.size(); ++i) {
        text += fmt::format("{} x{} = {{}};\n", types[i]->slangName, i);
        for (const FieldInfo& field : types[i]->fields)
            if (field.type.name == "Tensor")
                text += fmt::format("x{}.{}.shape = uint4(2, 2, 2, 3);\n", i, field.name);
        text += fmt::format("slopes[{0}].x = (use{1}(x{0}, p + along / 200) - use{1}(x{0}, p - along / 200)) * 100;\n"
                            "slopes[{0}].y = dot(reverseGradient(Holder{0}(x{0}), p), along);\n",
                            i, static_cast<int>(types[i]->kind));
    }
    return text + "}";
}

/// Each way to define a function. None is called in its own module, and each doubles its argument.
constexpr const char* kDefinitions = R"(
#include "included.h"
#define SMOOTH [Differentiable]
#define DOUBLER(NAME, ARGUMENTS) SMOOTH float NAME##ByMacro(ARGUMENTS) { return 2 * x; }
DOUBLER(made, float x)
SMOOTH float plain(float plain) { return 2 * plain; }
SMOOTH float plain(vector<float, 2> v, vector<int, 2> by = vector<int, 2>(2, 1), float more = 0) { return by.x * v.x; }
SMOOTH float unnamed(float x, no_diff float, int) { return 2 * x; }
SMOOTH float ofArray(const float xs[2]) { return xs[0] + xs[1]; }
SMOOTH void inPlace(inout float x, out float y, inout no_diff float z) { y = x; }
SMOOTH func modern(x: float) -> float { return 2 * x; }
struct Record { float value; int id; }
SMOOTH Record record(float x) { return { 2 * x, 1 }; }
#if 0
SMOOTH float chosen(Missing x) {
#else
SMOOTH float chosen(float x) {
#endif
    return 2 * x; }
SMOOTH float byHand(float x) { return 2 * x; }
[Differentiable] void anchor(float x) { byHand(x); }
float fromAfar(float x) { return 2 * x; }
[ForwardDerivativeOf(fromAfar)] DifferentialPair<float> forward(DifferentialPair<float> x)
{ return diffPair(2 * x.p, 2 * x.d); }
[BackwardDerivativeOf(fromAfar)] void backward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2 * d); }
namespace outer { namespace inner {
struct Pair : IDifferentiable { static const int kSize = 2; float a, b; no_diff float c = 1; int d[kSize]; }
SMOOTH float sum(Pair pair) { return pair.a + pair.b; } } }
struct Number : IDifferentiable
{
    typealias Value = float;
    struct Nested { SMOOTH static float twice(Value x) { return 2 * x; } }
    Value value;
    SMOOTH __init(Value x) { value = x; }
    SMOOTH [mutating] void grow(This by) { value += by.value; }
    SMOOTH float operator()(float x) { return value + x; }
    __subscript(int i) -> float { SMOOTH get { return i * value; } }
}
SMOOTH Number operator+(Number a, Number b) { return Number(a.value + b.value); }
SMOOTH bool operator==(Number a, Number b) { return a.value == b.value; }
extension Number { SMOOTH float doubled() { return 2 * value; } }
extension vector<float, 3> { SMOOTH float ends() { return this.x + this.z; } }
)";

const std::vector<std::string> kCalls = {"return included(x);",
                                         "return madeByMacro(x);",
                                         "return plain(x);",
                                         "return plain(float2(x));",
                                         "return unnamed(x, 0, 0);",
                                         "return ofArray({ x, x });",
                                         "var y = x; float z; no_diff float w = 0; inPlace(y, z, w); return y + z;",
                                         "return modern(x);",
                                         "return chosen(x);",
                                         "return fromAfar(x);",
                                         "return outer::inner::sum(outer::inner::Pair(x, x, 1, { 0, 0 }));",
                                         "return Number.Nested.twice(x);",
                                         "var n = Number(x); n.grow(Number(x)); return n.value;",
                                         "return Number(x)(x);",
                                         "return Number(x)[2];",
                                         "return (Number(x) + Number(x)).value;",
                                         "return Number(x).doubled();",
                                         "return float3(x).ends();",
                                         "return record(x).value;",
                                         "return byHand(x);",
                                         "return shown(x);",
                                         "return 2 * length(x + 1) + floor(x / 4);",
                                         "return square(x + 0.5);"};

} // namespace

TEST_CASE("a function keeps its derivative in another module, after a call from plain code") {
    const TempFolder folder;
    folder.write("included.h", "[Differentiable] float included(float x) { return 2 * x; }");
    folder.write("guarded.slang", R"(module guarded;
        [Differentiable] public float shown(float x) { return 2 * x; }
        public struct Safe : IDifferentiable { private float x; [Differentiable] private float get() { return x; } })");
    folder.write("definitions.slang", kDefinitions);
    std::string plain = "import isograd;\nimport definitions;\nimport guarded;\n";
    std::string probe = plain + "import plain_calls;\nRWStructuredBuffer<float4> slopes;\n";
    std::string statements;
    for (size_t i = 0; i < kCalls.size(); ++i) {
        plain += fmt::format("float plain{}(float x) {{ {} }}\n", i, kCalls[i]);
        probe += fmt::format("[Differentiable] float moving{}(float x) {{ {} }}\n", i, kCalls[i]);
        statements = fmt::format(R"(slopes[{0}].z = plain{0}(1) - plain{0}(0); {1}
            {{ var x = diffPair(0.5, 1.0); slopes[{0}].x = fwd_diff(moving{0})(x).d;
               bwd_diff(moving{0})(x, 1); slopes[{0}].y = x.d; }})",
                                 i, statements);
    }
    folder.write("plain_calls.slang", plain);
    probe += "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {" + statements + "}";

    const Buffer slopes(context().device(), kCalls.size() * sizeof(glm::vec4));
    Kernel(context(), {.file = folder.write("probe.slang", probe)}).bind("slopes", slopes).run(1);
    const auto found = slopes.download<glm::vec4>();
    for (size_t i = 0; i < kCalls.size(); ++i) {
        INFO(kCalls[i]);
        CHECK(glm::vec3(found[i]) == glm::vec3(2));
    }
}

TEST_CASE("a method keeps its derivative in another module, after a call through its interface") {
    const TempFolder folder;
    const std::vector modules = {folder.write("types.slang", kUsersTypes)};
    const Catalog catalog = context().compiler().reflect(modules);
    std::vector<const TypeInfo*> types;
    for (const TypeInfo& type : catalog.types) {
        const bool hasFile = std::ranges::any_of(type.fields, [](const FieldInfo& field) {
            return field.type.name == "Image" || field.type.name == "Triangles";
        });
        if (type.kind != TypeKind::Plain && type.parameters.empty() && !hasFile)
            types.push_back(&type);
    }

    const std::string imports = fmt::format("import isograd;\nimport {};\n", catalog.userImports[0]);
    const Buffer slopes(context().device(), types.size() * sizeof(glm::vec2));
    Kernel(context(), {.module = "probe",
                       .userModules = modules,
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

TEST_CASE("the anchors that the library has for other compilers are up to date") {
    namespace fs = std::filesystem;
    const TempFolder folder;
    fs::copy(sourcePath("slang"), folder.path(), fs::copy_options::recursive);
    REQUIRE(runProgram({compilerWorkerProgram(), "--anchors", folder.path()}).status == 0);
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder / "isograd")) {
        const fs::path kept = sourcePath("slang") / file.path().lexically_relative(folder.path());
        INFO(kept << " needs ./dev anchors");
        CHECK((file.is_directory() || readFile(file) == readFile(kept)));
    }
}
