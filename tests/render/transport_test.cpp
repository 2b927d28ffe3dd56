// The path tracer against answers that are known exactly.

#include "support/pictures.h"

#include <fmt/format.h>

namespace isograd::test {
namespace {

constexpr const char* kWhite = "{ type = 'Diffuse', color = 1 }";
constexpr const char* kMirror = "{ type = 'Metal', color = 1, roughness = 0 }";
constexpr const char* kGlass = "{ type = 'Glass', ior = 1.5, roughness = 0 }";

/// A ball, a brick and a hollow ball of one material, which light each other, under a uniform sky. Specks of every
/// material keep the kernel the same.
SceneSource furnace(const std::string& material, const std::vector<Override>& overrides = {}) {
    return {"furnace.toml",
            fmt::format(R"(
        render = {{ size = [32, 24], integrator = "path", samples = 96, bounces = 1000 }}
        camera = {{ position = [0, 0.5, 4], target = [0, 0, 0], fov = 24 }}
        environment.color = 1
        materials.all = {}
        [objects]
        ball = {{ shape = {{ type = "Sphere" }}, position = [-0.55, 0.3, 0], material = "all" }}
        brick = {{ shape = {{ type = "Box", size = [2, 0.4, 1] }}, position = [0, -0.55, 0], rotation = [5, 20, 0], material = "all" }}
        hollow = {{ shape = {{ type = "Shell", thickness = 0.1, shape = {{ type = "Sphere", radius = 0.45 }} }}, position = [0.55, 0.3, 0], material = "all" }}
        a = {{ shape = {{ type = "Sphere", radius = 0.01 }}, position = [0, 0, 90], material = {} }}
        b = {{ shape = {{ type = "Sphere", radius = 0.01 }}, position = [1, 0, 90], material = {} }}
        c = {{ shape = {{ type = "Sphere", radius = 0.01 }}, position = [2, 0, 90], material = {} }}
        d = {{ shape = {{ type = "Sphere", radius = 0.01 }}, position = [3, 0, 90], material.type = "Plastic" }})",
                        material, kWhite, kMirror, kGlass),
            overrides};
}

/// Rims, acne and leaks are local, so no block may be off either.
bool vanishes(const Image& image) {
    const auto blocks = blockMeans(image, 4);
    return std::abs(meanOf(image).g - 1) < 0.01 &&
           std::ranges::all_of(blocks, [](glm::dvec3 block) { return std::abs(block.g - 1) < 0.03; });
}

/// Makes every length this many times as long. The scenes here have no point lights, so they look the same.
Image renderScaled(const SceneSource& source, float factor) {
    Scene scene = loadScene(context().compiler(), source);
    std::vector<std::string> lengths{"camera.position", "camera.target"};
    for (const Object& object : scene.objects) {
        lengths.push_back("objects." + object.name + ".position");
        for (const Value& value : scene.valuesUnder("objects." + object.name + ".shape"))
            lengths.push_back(value.path);
    }
    for (const std::string& path : lengths) {
        std::vector<float> numbers(scene.get(path).begin(), scene.get(path).end());
        for (float& number : numbers)
            number *= factor;
        scene.set(path, numbers);
    }
    return render(Program(context(), std::move(scene)));
}

double worstBlockError(const Image& a, const Image& b) {
    const auto first = blockMeans(a, 4);
    const auto second = blockMeans(b, 4);
    double worst = 0;
    for (size_t i = 0; i < first.size(); ++i)
        worst = std::max(worst, std::abs(first[i].g - second[i].g) / (second[i].g + 0.05));
    return worst;
}

} // namespace

TEST_CASE("white diffuse, mirror and glass vanish under a uniform sky") {
    const std::string material = GENERATE(kWhite, kMirror, kGlass);
    const std::string intersection = GENERATE("auto", "march");
    INFO(material << intersection);
    CHECK(vanishes(render(furnace(material, {{"render.intersection", intersection}}))));
}

TEST_CASE("the furnace rejects planted faults") {
    CHECK_FALSE(vanishes(render(furnace("{ type = 'Diffuse', color = 0.97 }"))));
    CHECK_FALSE(vanishes(render(furnace(kGlass, {{"render.bounces", "4"}}))));
    CHECK_FALSE(vanishes(render(furnace(kMirror, {{"environment.color", "1.02"}}))));
}

TEST_CASE("rough materials gain no energy in a furnace") {
    for (const char* type : {"Metal", "Glass", "Plastic"}) {
        for (const double roughness : {0.1, 0.7}) {
            const std::string material = fmt::format("{{ type = '{}', color = 1, roughness = {} }}", type, roughness);
            INFO(material);
            const double mean = meanOf(render(furnace(material))).g;
            CHECK(mean < 1.005);
            CHECK(mean > 0.5);
        }
    }
}

TEST_CASE("a thin glass shell vanishes, at any scale") {
    const float factor = GENERATE(0.001F, 1.0F, 1000.0F);
    INFO(factor);
    const SceneSource thin =
        furnace(kGlass, {{"objects.hollow.shape.thickness", "0.001"}, {"render.intersection", "march"}});
    CHECK(vanishes(renderScaled(thin, factor)));
}

TEST_CASE("a scene looks the same a thousand times smaller and larger") {
    const SceneSource scene{sourcePath("tests/render/scene.toml"), R"(
        render = { size = [48, 32], integrator = "path", samples = 64, bounces = 12 }
        camera = { position = [0, 1.5, 4], target = [0, 0.4, 0], fov = 30 }
        environment.color = 0.3
        lights.sun = { type = "SunLight", direction = [1, 0.4, 0.3], irradiance = 3 }
        [objects]
        floor.shape.type = "Plane"
        ring = { shape = { type = "Torus", major = 0.4, minor = 0.15 }, position = [-1, 0.15, 0] }
        ball = { shape = { type = "Sphere" }, position = [0, 0.5, -0.5] }
        lens = { shape = { type = "Shell", thickness = 0.01, shape = { type = "Box", size = 0.6 } }, position = [1, 0.32, 0.3], rotation = [0, 30, 0], material.type = "Glass" })"};
    const Image usual = renderScaled(scene, 1);
    CHECK(worstBlockError(renderScaled(scene, 0.001F), usual) < 0.02);
    CHECK(worstBlockError(renderScaled(scene, 1000), usual) < 0.02);
}

TEST_CASE("marched glass at 50 bounces matches its closed form, on a driver that cuts long loops too", "[limit]") {
    const auto glassWith = [](const char* intersection) {
        return render(
            furnace("{ type = 'Glass', ior = 2.4, color = [0.9, 0.97, 1] }",
                    {{"render.intersection", intersection}, {"render.bounces", "50"}, {"render.samples", "512"}}));
    };
    const Image exact = glassWith("auto");
    CHECK(meanOf(exact).g < 0.99);
    CHECK(worstBlockError(glassWith("march"), exact) < 0.01);
}

TEST_CASE("inside a glowing room, and so inside its lamp's box, light adds up to its closed form") {
    const auto room = [](double albedo, const char* position) {
        return meanOf(render({"room.toml", fmt::format(R"(
            render = {{ size = [16, 16], integrator = "path", samples = 256, bounces = 200 }}
            camera = {{ position = {}, target = [1, 1, 1] }}
            objects.room.shape = {{ type = "Shell", thickness = 0.4, shape = {{ type = "Sphere", radius = 2 }} }}
            objects.room.material = {{ color = {}, emission = 0.5 }})",
                                                       position, albedo)}))
            .g;
    };
    CHECK(room(0.5, "[0, 0.3, 0]") == Approx(1).epsilon(0.01));
    CHECK(room(0.8, "[0, 0.3, 0]") == Approx(2.5).epsilon(0.01));
    // Only the outside of a solid glows.
    CHECK(room(0.5, "[2, 0, 0]") == 0);
}

TEST_CASE("a constant sky of 0.1 reads 0.1 after a million samples") {
    const Image sky = render(furnace(kWhite, {{"environment.color", "0.1"},
                                              {"camera.target", "[0, 9, 4]"},
                                              {"render.size", "[1, 1]"},
                                              {"render.samples", "1000000"}}));
    CHECK(sky.at(0, 0).g == Approx(0.1).margin(1e-4));
}

TEST_CASE("a sample that is not finite is dropped alone, and counted") {
    const std::string integrator = GENERATE("path", "preview");
    const Program program(context(), loadScene(context().compiler(), {sourcePath("tests/render/scene.toml"),
                                                                      R"(
        modules = ["probes.slang"]
        render = { size = [16, 16], samples = 64, bounces = 1 }
        camera = { position = [0, 2, 0], target = [0, 0, 0] }
        environment.color = 0
        objects.floor = { shape.type = "Plane", material = { color = 0, emission.type = "Spoiled" } })",
                                                                      {{"render.integrator", integrator}}}));
    Renderer renderer(program);
    renderer.render();
    CHECK(static_cast<double>(renderer.statistics().badSamples) == Approx(16 * 16 * 64 / 4.0).epsilon(0.05));
    CHECK(rmse(renderer.download(), Image(16, 16, glm::vec4(1))) < 1e-6);
}

} // namespace isograd::test
