// Kernels that are linked from templates, against those that Slang compiles as a whole.

#include "base/text.h"
#include "diff/differentiator.h"
#include "image/image_file.h"
#include "linking/linked_kernels.h"
#include "support/pictures.h"

#include <set>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

namespace {

/// Between them, these use all that a shape can be and have.
constexpr const char* kShapes = R"(import isograd;
// Beyond one block of numbers, with a loop, and with fields that have no derivatives.
struct Beads : ISDF
{
    float4 beads[4];
    int count = 3;
    no_diff float swell = 0.02;
    [Differentiable] float dist(float3 p)
    {
        var least = 1e9;
        [MaxIters(4)] for (int i = 0; i < count; ++i)
            least = smaller(least, norm(p - beads[i].xyz) - beads[i].w);
        return least - swell;
    }
}
// With every optional method.
struct Globe : ISDF
{
    Sphere ball;
    [Differentiable] float dist(float3 p) { return ball.dist(p); }
    override Optional<Bounds> bounds() { return Bounds.centered(float3(1.25 * ball.radius)); }
    override Optional<float> intersect(DRay ray) { return ball.intersect(ray); }
    [Differentiable] override Coordinates coordinates(float3 p) { return { 9 * p.xy + p.z * p.z, true, 0 }; }
}
struct Grain : ISDF
{
    [Differentiable] float dist(float3 p) { return norm(p) - 0.2; }
}
struct Squashed<T : ISDF> : ISDF
{
    T shape;
    [Differentiable] float dist(float3 p) { return 0.5 * shape.dist(p * float3(1, 2, 1)); }
}
struct Lozenge : IProfile
{
    [Differentiable] float dist(float2 p) { return (abs(p.x) + abs(p.y) - 0.3) * 0.7; }
}
struct Stripes : ITexture
{
    [Differentiable] float3 evaluate(TexturePoint at) { return float3(0.5 + 0.4 * sin(9 * at.position.x)); }
}
struct Dusk : IEnvironment
{
    float3 tint = float3(1, 0.5, 0.2);
    [Differentiable] float3 radiance(float3 direction) { return tint * abs(direction.y); }
}
struct Lamp : ILight
{
    [Differentiable] LightSample sample(float3 p, no_diff float2 u) { return { float3(0.6, 0.8, 0), 9, float3(2), 0 }; }
}
struct Pinhole : ICamera
{
    float away = 4;
    [Differentiable] DRay generateRay(float2 film, no_diff float2 lens)
    {
        return { float3(0, 0, away), unit(float3(film, -3)) };
    }
}
struct Chalk : IMaterial
{
    typealias Bsdf = DiffuseBsdf;
    [Differentiable] DiffuseBsdf bsdf(TexturePoint at) { return { float3(0.9) }; }
}
struct Relief : ISDF
{
    Image heights;
    [Differentiable] float dist(float3 p) { return norm(p) - heights.bilinear(p.xy, 0, ImageRows.Repeated).x; }
}
struct Swarm : ISDF
{
    float4 beads[17];
    [Differentiable] float dist(float3 p) { return norm(p - beads[16].xyz) - 1; }
}
)";

constexpr const char* kStage = R"(format = 1
modules = ["shapes.slang"]
camera = { position = [0, 0.5, 4], target = [0, 0, 0], fov = 35 }
render = { size = [96, 64], samples = 1 }
environment.color = 0.5
lights.sun = { type = "SunLight", direction = [-1, 2, 1] }
objects.floor = { shape.type = "Plane", position = [0, -0.6, 0] }
)";

constexpr const char* kStillLife = R"(
[objects.beads]
shape = { type = "Beads", beads = [[0, 0, 0, 0.3], [0, 0.4, 0, 0.2], [0.2, 0.6, 0, 0.1], [0, 0, 0, 9]] }
position = [-1.1, 0, 0]
[objects.globe]
shape = { type = "Globe", ball.radius = 0.5 }
material = { color = { type = "Checker" } }
[objects.heap]
position = [1.1, 0, 0]
[objects.heap.shape]
type = "SmoothUnion"
parts = [{ type = "Grain" }, { type = "Translate", offset = [0, 0.3, 0], shape = { type = "Box", size = 0.2 } }]
)";

struct Studio {
    Scene load(const std::string& objects, const std::vector<Override>& overrides = {}) const {
        folder.write("shapes.slang", module);
        return loadScene(context().compiler(),
                         {.file = folder.write("scene.toml", kStage + objects), .overrides = overrides});
    }

    Scene loadOne(const std::string& shape) const { return load("objects.one.shape = " + shape + "\n"); }

    /// The names of the types that Slang compiles for the scene.
    static std::set<std::string> compiledFor(const Scene& scene) {
        const SceneTypes types(scene);
        std::set<std::string> names;
        for (const Layout* type : types.own())
            names.insert(type->name);
        return names;
    }

    static bool isLinked(const Scene& scene) {
        return LinkedKernels(context().compiler(), context().templates(scene.catalog), scene)
            .link({.module = "kernels.bounds"})
            .has_value();
    }
    static Program linked(const Scene& scene) { return {context(), scene}; }
    static Program whole(const Scene& scene) { return {context(), scene, wholeKernels(context().compiler(), scene)}; }

    static void checkSamePicture(const Scene& scene) {
        REQUIRE(isLinked(scene));
        const Program expected = whole(scene);
        const Program found = linked(scene);
        for (size_t i = 0; i < scene.objects.size(); ++i) {
            CAPTURE(scene.objects[i].name);
            CHECK(found.objects()[i].shape.hasClosedForm == expected.objects()[i].shape.hasClosedForm);
            CHECK(glm::distance(found.objects()[i].shape.box.high, expected.objects()[i].shape.box.high) < 1e-4);
        }
        CHECK(rmse(render(found), render(expected)) < 1e-3);
    }

    TempFolder folder;
    std::string module = kShapes;
};

using Names = std::set<std::string>;

} // namespace

TEST_CASE_METHOD(Studio, "only a user's types are compiled, each with its operands") {
    CHECK(compiledFor(load(kStillLife)) == Names{"Beads", "Globe", "Grain"});
    CHECK(compiledFor(loadOne("{ type = 'Squashed', shape.type = 'Box' }")) == Names{"Squashed<Box>"});
    CHECK(compiledFor(loadOne("{ type = 'Translate', shape.type = 'Grain' }")) == Names{"Grain"});
    CHECK(compiledFor(loadOne("{ type = 'Extrude', profile.type = 'Lozenge' }")) == Names{"Lozenge"});
}

TEST_CASE_METHOD(Studio, "a scene that no template serves is compiled as a whole") {
    CHECK_FALSE(isLinked(load(GENERATE(
        "objects.one = { shape.type = 'Box', material.type = 'Chalk' }", "objects.one.shape.type = 'Swarm'",
        "objects.one.shape = { type = 'Squashed', shape = { type = 'Union', parts = [{ type = 'Box' }] } }"))));
    CHECK_FALSE(isLinked(load("", {{"render.normals", "forward"}})));
}

TEST_CASE_METHOD(Studio, "linked kernels give the same boxes and the same picture", "[kernels]") {
    using Settings = std::vector<Override>;
    const Settings settings =
        GENERATE(Settings{}, Settings{{"render.filtering", "neighbours"}}, Settings{{"render.integrator", "path"}});
    checkSamePicture(load(kStillLife, settings));
}

TEST_CASE_METHOD(Studio, "a user's figures, textures, lights, skies and cameras are linked", "[kernels]") {
    Image heights(2, 2);
    std::ranges::fill(heights.pixels(), glm::vec4(0.4, 0.4, 0.4, 1));
    writeImage(folder / "heights.png", heights);
    checkSamePicture(load(R"(
        objects.one = { shape = { type = 'Extrude', profile.type = 'Lozenge' }, material.color.type = 'Stripes' }
        objects.two = { shape = { type = 'Relief', heights = 'heights.png' }, position = [1, 0, 0] })",
                          {{"camera", "{ type = 'Pinhole' }"},
                           {"environment", "{ type = 'Dusk' }"},
                           {"lights.sun", "{ type = 'Lamp' }"}}));
}

TEST_CASE_METHOD(Studio, "a new combination of the library's types needs no compiler, even with an empty cache",
                 "[kernels]") {
    folder.write("plain.toml", replaceAll(kStage, "modules = [\"shapes.slang\"]", "") + R"(
        [objects.one]
        material = { type = 'Metal', color = { type = 'Checker', even.type = 'Noise' }, roughness = 0.3 }
        [objects.one.shape]
        type = 'SmoothDifference'
        a = { type = 'Twist', rate = 40, shape = { type = 'Extrude', profile.type = 'Star', depth = 0.6 } }
        b = { type = 'Union', parts = [{ type = 'Shell', shape.type = 'Torus' },
                                       { type = 'Repeat', spacing = 0.3, shape = { type = 'Box', size = 0.1 } }] }
        radius = 0.02
        [objects.glass]
        shape.type = 'Sphere'
        material.type = 'Glass'
        position = [1, 0, 0]
        [objects.plastic]
        shape.type = 'Cone'
        material.type = 'Plastic'
        position = [-1, 0, 0]
        [objects.pbr]
        shape.type = 'Box'
        material.type = 'MetallicRoughness'
        position = [0, 0, -2])");
    Context fresh({}, {.cache = folder / "cache"}, Context::Opening::AtFirstUse);
    Compiler& compiler = fresh.compiler();
    const Scene scene = loadScene(compiler, {.file = folder / "plain.toml"});
    const KernelSource kernels = sceneKernels(fresh, scene);
    for (const CompileRequest& each : templateRequests(*scene.catalog))
        CHECK_FALSE((each.generated.contains("scene_types")
                         ? kernels({.module = each.module, .entryPoint = each.entryPoint})
                         : compiler.compile(each))
                        .spirv.empty());
    CHECK(compiler.compilations() == 0);
    checkSamePicture(scene);
}

TEST_CASE("scenes share their templates until the library changes") {
    const TempFolder folder;
    const auto catalogOf = [](const std::vector<std::filesystem::path>& modules) {
        return std::make_shared<Catalog>(context().compiler().reflect(modules));
    };
    const std::shared_ptr<TemplateStore> first = context().templates(catalogOf({}));
    CHECK(context().templates(catalogOf({})) == first);
    CHECK(context().templates(catalogOf({folder.write("own.slang", "import isograd;\nstruct Own {}")})) == first);
    const std::shared_ptr<Catalog> changed = catalogOf({});
    changed->libraryHash += "other";
    CHECK(context().templates(changed) != first);
}

TEST_CASE_METHOD(Studio, "linked kernels give the same derivatives by every number", "[kernels]") {
    const Scene scene =
        load(kStillLife + std::string(R"(
        [objects.drop]
        shape = { type = 'Rotate', angles = [10, 20, 0], shape = { type = 'Round', shape = { type = 'Box', size = 0.3 } } }
        material = { type = 'Glass', roughness = 0.3, absorption = 0.5 }
        position = [0, 0, 1.2])"),
             {{"render.integrator", "path"}, {"render.caustics", "false"}, {"render.size", "[32, 24]"}});
    std::vector<Value> values;
    for (const char* path :
         {"objects.beads.shape.beads", "objects.globe.shape.ball.radius", "objects.globe.material.color.even",
          "objects.heap.shape.parts.1.offset", "objects.heap.shape.radius", "objects.drop.shape.angles",
          "objects.drop.shape.shape.shape.size", "objects.drop.material.ior", "objects.drop.material.absorption",
          "lights.sun.direction", "environment.color", "camera.fov"})
        values.push_back(scene.find(path));
    Image weights(32, 24);
    std::ranges::fill(weights.pixels(), glm::vec4(1));
    const auto gradientOf = [&](Program program) {
        return Differentiator(program, parametersOf(scene, values)).reverse({View::of(program), {0, 2}}, weights);
    };
    // Both play the same tape, as rounding decides which edges are found.
    const KernelSource usual = sceneKernels(context(), scene);
    const KernelSource unlinked = wholeKernels(context().compiler(), scene);
    const std::vector<double> expected =
        gradientOf({context(), scene, [&](const CompileRequest& request) {
                        return (request.module == "kernels.reverse" ? unlinked : usual)(request);
                    }});
    const std::vector<double> found = gradientOf(linked(scene));
    CHECK(std::ranges::count(expected, 0.0) < std::ssize(expected) / 2);
    for (size_t i = 0; i < expected.size(); ++i) {
        CAPTURE(i);
        CHECK(found.at(i) == Approx(expected[i]).epsilon(0.01).margin(0.01));
    }
}

TEST_CASE_METHOD(Studio, "new code and a new field compile only the shapes, and show", "[kernels]") {
    const Image before = render(linked(loadOne("{ type = 'Grain' }")));

    // No cache has seen this comment.
    module = replaceAll(module, "struct Grain : ISDF\n{", "struct Grain : ISDF\n{\n    float size = 0.5;");
    module = replaceAll(module, "norm(p) - 0.2;", "norm(p) - size;") + "// " + folder.path().string();
    const Scene scene = loadOne("{ type = 'Grain' }");
    const int compilations = context().compiler().compilations();
    const Image after = render(linked(scene));
    CHECK(context().compiler().compilations() == compilations + 1);
    CHECK(rmse(after, before) > 0.02);
    CHECK(rmse(after, render(whole(scene))) < 1e-3);
}

TEST_CASE_METHOD(Studio, "a shape that reads a static variable sees its value") {
    module = "static float grainSize = 0.5;\n" + replaceAll(module, "norm(p) - 0.2;", "norm(p) - grainSize;");
    const Program program = linked(loadOne("{ type = 'Grain' }"));
    CHECK(program.objects().back().shape.box.high.x == Approx(0.5).margin(0.05));
}

TEST_CASE_METHOD(Studio, "a user's names do not meet the generated ones") {
    module += R"(
        static const int kFiltering = 7;
        static const float quads = 1;
        struct Fixed : ISDF { [Differentiable] float dist(float3 p) { return norm(p) - 0.5; } }
        float3 reverseGradient(Fixed shape, float3 p) { return float3(0, 1, 0); })";
    checkSamePicture(loadOne("{ type = 'Fixed' }"));
}

TEST_CASE_METHOD(Studio, "a mistake that only compiling finds is blamed on the user's line") {
    module = "extern float missing();\n" + replaceAll(module, "norm(p) - 0.2;", "norm(p) - no_diff missing();");
    CHECK_THROWS_WITH(linked(loadOne("{ type = 'Grain' }")), Contains("shapes.slang:1") && Contains("missing"));
}
