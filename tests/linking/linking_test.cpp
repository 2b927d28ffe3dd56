// Kernels with the user's shapes linked in, against those that Slang compiles as a whole.

#include "base/text.h"
#include "codegen/stand_ins.h"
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

    /// The names of the types that get stand-ins.
    static std::set<std::string> replacedIn(const Scene& scene) {
        std::set<std::string> names;
        for (const auto& [type, standIn] : chooseStandIns(scene))
            names.insert(type->name);
        return names;
    }

    static Program linked(const Scene& scene) { return {context(), scene, linkedKernels(context().compiler(), scene)}; }

    static void checkSamePicture(const Scene& scene) {
        const Program whole(context(), scene);
        const Program split = linked(scene);
        for (size_t i = 0; i < scene.objects.size(); ++i) {
            const ShapeBounds& expected = whole.objects()[i].shape;
            const ShapeBounds& found = split.objects()[i].shape;
            CHECK(found.hasClosedForm == expected.hasClosedForm);
            CHECK(glm::distance(found.box.high, expected.box.high) < 1e-4);
        }
        CHECK(rmse(render(split), render(whole)) < 1e-3);
    }

    TempFolder folder;
    std::string module = kShapes;
};

using Names = std::set<std::string>;

} // namespace

TEST_CASE_METHOD(Studio, "the largest shapes with a user's code and no parts get stand-ins") {
    CHECK(replacedIn(load(kStillLife)) == Names{"Beads", "Globe", "Grain"});
    CHECK(replacedIn(loadOne("{ type = 'Squashed', shape.type = 'Box' }")) == Names{"Squashed<Box>"});
    CHECK(replacedIn(loadOne("{ type = 'Translate', shape.type = 'Grain' }")) == Names{"Translate<Grain>"});
    CHECK(replacedIn(loadOne("{ type = 'Extrude', profile.type = 'Lozenge' }")) == Names{"Extrude<Lozenge>"});
}

TEST_CASE_METHOD(Studio, "no shape gets a stand-in if a user's code would stay in the kernels") {
    writeImage(folder / "heights.png", Image(2, 2));
    const std::string other =
        GENERATE("shape.type = 'Box'\nmaterial.color.type = 'Stripes'",
                 "shape = { type = 'Relief', heights = 'heights.png' }", "shape.type = 'Swarm'",
                 "shape = { type = 'Squashed', shape = { type = 'Union', parts = [{ type = 'Box' }] } }");
    CHECK(replacedIn(load("objects.one.shape.type = 'Grain'\n[objects.other]\n" + other)).empty());
}

TEST_CASE_METHOD(Studio, "linked shapes give the same boxes and the same picture", "[kernels]") {
    using Settings = std::vector<Override>;
    const Settings settings = GENERATE(Settings{}, Settings{{"render.normals", "forward"}},
                                       Settings{{"render.normals", "differences"}, {"render.filtering", "neighbours"}},
                                       Settings{{"render.integrator", "path"}});
    checkSamePicture(load(kStillLife, settings));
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
    CHECK(rmse(after, render(Program(context(), scene))) < 1e-3);
}

TEST_CASE_METHOD(Studio, "a shape that reads a static variable sees its value") {
    module = "static float grainSize = 0.5;\n" + replaceAll(module, "norm(p) - 0.2;", "norm(p) - grainSize;");
    checkSamePicture(loadOne("{ type = 'Grain' }"));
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
