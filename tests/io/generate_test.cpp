#include "codegen/generate.h"
#include "platform/files.h"
#include "program/kernel.h"
#include "program/kernel_source.h"
#include "scene_support.h"

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <numbers>
#include <regex>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

namespace {

const std::string kUserTypes = "modules = ['user_types.slang']\n";

std::filesystem::path besideUserTypes() {
    return sourcePath("tests/io/scene.toml");
}

/// Runs probe.slang, whose results are a value from the plain code and from forward mode, and then its derivative by
/// one word from forward and from reverse mode.
class Probe {
public:
    Probe(const Scene& scene, const std::string& entryPoint)
        : scene_(scene), kernel_(context(), withUsersCode({.file = sourcePath("tests/io/probe.slang"),
                                                           .entryPoint = entryPoint,
                                                           .generated = {{"scene_types", generateSceneTypes(scene)}}},
                                                          scene)) {
        std::vector<glm::uvec2> shapes;
        for (const Object& object : scene.objects)
            shapes.emplace_back(object.shape.type, object.shape.quad);
        shapes.emplace_back();
        results_ = Buffer(context().device(), (shapes.size() + 1) * sizeof(glm::vec4));
        kernel_.bind("numbers", Buffer::from(context().device(), scene.parameters)).bind("results", results_);
        kernel_.bind("shapes", Buffer::from(context().device(), shapes), IfMissing::Ignore);
    }

    Kernel& kernel() { return kernel_; }

    glm::vec4 run(const std::string& path, uint32_t index = 0) {
        kernel_.set("word", scene_.find(path).word).run(index + 1);
        return results_.download<glm::vec4>()[index];
    }

private:
    const Scene& scene_;
    Kernel kernel_;
    Buffer results_;
};

void checkProbe(glm::vec4 result, float value, float derivative) {
    CHECK(result.x == Approx(value));
    CHECK(result.y == Approx(value));
    CHECK(result.z == Approx(derivative).margin(1e-6));
    CHECK(result.w == Approx(derivative).margin(1e-6));
}

} // namespace

TEST_CASE("the generated text depends on the set of types alone") {
    const std::string text = generateSceneTypes(sceneFrom(R"(
        objects.a = { shape = { type = "Box" }, material = { type = "Metal" } }
        objects.b.shape = { type = "Union", parts = [{ type = "Sphere" }, { type = "Torus" }] })"));
    CHECK(text == generateSceneTypes(sceneFrom(R"(
        materials.spare = { type = "Glass", emission = 1 }
        objects."*/ evil".shape = { type = "Union", parts = [{ type = "Torus" }, { type = "Sphere", radius = 2 }, { type = "Torus" }] }
        objects.c = { shape = { type = "Box", size = 3 }, material = { type = "Metal", color = [1, 0, 0], roughness = 0 } }
        objects.d = { shape = { type = "Box" }, scale = 2 })")));
    CHECK_THAT(generateSceneTypes(sceneFrom("objects.a.shape.type = 'Box'")), !Contains("switch"));
}

TEST_CASE("defaults are worked out from initializers") {
    const Scene scene = sceneFrom(kUserTypes + "objects.a.shape.type = 'Mixed'", {}, besideUserTypes());
    const std::pair<std::string, Numbers> expected[] = {{"filled", {2, 2, 2}},
                                                        {"worked", {1.5, -0.5}},
                                                        {"direction", {0, 0.6F, 0.8F}},
                                                        {"angle", {std::numbers::pi_v<float> / 4}},
                                                        {"counts", {2, -3}},
                                                        {"isOn", {1}},
                                                        {"points", {1, 2, 3, 4}},
                                                        {"knob.turns", {5}},
                                                        {"knobs.1.turns", {3}},
                                                        {"label.height", {5}}};
    for (const auto& [field, numbers] : expected)
        CHECK(numbersAt(scene, "objects.a.shape." + field) == numbers);
    CHECK(scene.find("objects.a.shape.knob.width").differentiable);
    for (const std::string field : {"fixed", "counts", "label.height", "frozen.radius"})
        CHECK_FALSE(scene.find("objects.a.shape." + field).differentiable);

    const auto error = [](const std::string& shape) {
        return errorFrom(kUserTypes + "objects.a.shape = " + shape, {}, besideUserTypes());
    };
    CHECK_THAT(error("{ type = 'Opaque', assigned = 1 }"),
               Contains("scene.toml:2: objects.a.shape: Opaque needs 'computed'"));
    CHECK_THAT(error("{ type = 'Written' }"), Contains("Written needs 'pair'"));
    const Scene written =
        sceneFrom(kUserTypes + "objects.a.shape = { type = 'Written', pair = 1 }", {}, besideUserTypes());
    CHECK(numbersAt(written, "objects.a.shape.radius") == Numbers{0.75F});
    CHECK(numbersAt(written, "objects.a.shape.fromMacro") == Numbers{-0.25F});
    CHECK(numbersAt(written, "objects.a.shape.fromNamespace") == Numbers{6});
    CHECK_THAT(error("{ type = 'Opaque', computed = 1 }"), Contains("Opaque needs 'assigned'"));
    CHECK_THAT(error("{ type = 'Mixed', matrix = 1 }"), Contains("a scene cannot set the field 'matrix'"));
    CHECK_THAT(error("{ type = 'Mixed', ball.shape.type = 'Box' }"), Contains("declared as a Sphere"));
    CHECK_THAT(error("{ type = 'Twins', left.type = 'Box', right.type = 'Sphere' }"), Contains("must be alike"));

    CHECK(sceneFrom(SceneSource{.file = sourcePath("tests/io/user_types.slang"), .stagedType = "Twins"})
              .object("subject")
              .shape.layout->sceneName == "Twins");
}

TEST_CASE("loaders give shapes their numbers and their derivatives") {
    const Scene scene = sceneFrom(kUserTypes + R"(
        [objects]
        mixed.shape = { type = "Mixed", ball = { offset = [0, 0, 1], shape.radius = 1 }, frozen.radius = 6, knobs = [{}, { width = 9 }] }
        built.shape = { type = "Constructed", center = [0, 3, 0], radius = 2, isOn = true }
        twins.shape = { type = "Twins", left = { type = "Torus" }, right = { type = "Torus", own = 1 } }
        [objects.parts.shape]
        type = "Union"
        parts = [
            { type = "Box" },
            { type = "Intersection", parts = [{ type = "Sphere", radius = 3 }, { type = "Sphere", radius = 2.5 }] },
            { type = "Sphere", radius = 1 },
        ])",
                                  {}, besideUserTypes());
    Probe probe(scene, "probeShapes");
    const float mixed = 2 - 0.5 - 3 + 100 + 7 + 3 * 2 + 4 * 5 + 9 + 5 + 2 + 6 + 13;
    checkProbe(probe.run("objects.mixed.shape.knob.width"), mixed, 5);
    checkProbe(probe.run("objects.mixed.shape.points.1.x"), mixed, 2);
    checkProbe(probe.run("objects.mixed.shape.ball.offset.z"), mixed, -1);
    checkProbe(probe.run("objects.mixed.shape.fixed"), mixed, 0);
    checkProbe(probe.run("objects.built.shape.radius", 1), 119, 8);
    checkProbe(probe.run("objects.twins.shape.right.own", 2), 44, 2);
    checkProbe(probe.run("objects.parts.shape.parts.1.parts.1.radius", 3), 1.5, -1);
    checkProbe(probe.run("objects.parts.shape.parts.2.radius", 3), 1.5, 0);
}

TEST_CASE("a type that is nested to the limit has its numbers and their derivatives") {
    std::string shape = "{ type = 'Weighted', weights = [1, 2] }";
    std::string path = "objects.a.shape";
    for (uint32_t level = 1; level < kMaxNesting; ++level) {
        shape = "{ type = 'Translate', offset = [0, 0, 0.125], shape = " + shape + " }";
        path += ".shape";
    }
    const Scene scene = sceneFrom(kUserTypes + "objects.a.shape = " + shape, {}, besideUserTypes());
    // Slang's time doubles with each level that one type spells out.
    REQUIRE_THAT(generateSceneTypes(scene), !Contains("Translate<Translate<Translate<Translate<Translate<"));
    Probe probe(scene, "probeShapes");
    const float value = 2 * (4 - 0.125F * (kMaxNesting - 1)) + 3;
    checkProbe(probe.run(path + ".lift"), value, 1);
    checkProbe(probe.run(path + ".weights.1"), value, 0);
    checkProbe(probe.run("objects.a.shape.shape.offset.z"), value, -2);
}

TEST_CASE("the wrappers of nested types pass on every method") {
    const std::string wrappers = readFile(sourcePath("slang/engine/scene/nested.slang"));
    const std::string interfaces = readFile(sourcePath("slang/isograd/sdf.slang"));
    const size_t start = interfaces.find("interface ISDF");
    const std::string methods = interfaces.substr(start, interfaces.find("interface IParts") - start);
    const std::regex method(R"(\n    [\w<>]+ (\w+)\()");
    for (std::sregex_iterator found(methods.begin(), methods.end(), method); found != std::sregex_iterator(); ++found)
        CHECK_THAT(wrappers, Contains("inner." + found->str(1) + '('));
}

TEST_CASE("a no_diff array that is too long gets one message") {
    const TempFolder folder;
    folder.write("long.slang", R"(import isograd;
        struct Table : ISDF { no_diff float v[4096]; [Differentiable] float dist(float3 p) { return v[0]; } })");
    CHECK_THAT(errorFrom("modules = ['long.slang']\nobjects.a.shape.type = 'Table'", {}, folder / "scene.toml"),
               Contains("'v' has 4096 numbers") && !Contains("\n"));
}

TEST_CASE("loaders give all the rest their numbers and their derivatives") {
    const Scene scene = sceneFrom(R"(
        environment.color = 8
        lights.sun = { type = "SunLight", direction = [0, 1, 0], irradiance = 4 }
        objects.a = { position = 16, shape.type = "Sphere", material = { color = 0.25, emission = 2 } })");
    const Object& object = scene.objects[0];
    Probe probe(scene, "probeRest");
    probe.kernel().set("quads", glm::uvec4(object.material.quad, object.emission->quad, scene.lights[0].record.quad,
                                           scene.environment.quad));
    probe.kernel().set("moreQuads", glm::uvec2(scene.camera.quad, object.placement.quad));
    for (const char* path : {"objects.a.material.color.g", "objects.a.material.emission.g", "lights.sun.irradiance.g",
                             "environment.color.g", "camera.position.y", "objects.a.position.y"})
        checkProbe(probe.run(path), 0.25 + 2 + 4 + 8 + 1.5 + 16, 1);
}

TEST_CASE("the module of an empty scene compiles, and adds nothing") {
    const Scene scene = sceneFrom("");
    Probe probe(scene, "probeRest");
    probe.kernel()
        .set("quads", glm::uvec4(0, 0, 0, scene.environment.quad))
        .set("moreQuads", glm::uvec2(scene.camera.quad, 0));
    checkProbe(probe.run("camera.position.y"), 1.5, 1);
}
