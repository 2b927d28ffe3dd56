// Nested solids, media and caustics, against answers that are known exactly.

#include "platform/files.h"
#include "support/pictures.h"

#include <fmt/format.h>

#include <numbers>

namespace isograd::test {
namespace {

constexpr double kHeadOn = 0.04;

/// Objects over a floor, seen from above through a narrow view. Specks of every type keep the kernel the same.
SceneSource bench(const std::string& objects, std::vector<Override> overrides = {}) {
    return {"bench.toml",
            R"(
        render = { size = [8, 8], integrator = "path", samples = 2048 }
        camera = { position = [0, 6, 0], target = [0, 0, 0], up = [0, 0, -1], fov = 1 }
        environment.color = 0
        lights.bulb = { type = "PointLight", position = [0, 1.5, 0], intensity = 0 }
        lights.sun = { type = "SunLight", direction = [0, 1, 0], irradiance = 0 }
        [objects]
        floor = { shape.type = "Plane", material = { color = 0, emission = 0 } }
        speck = { shape = { type = "Sphere", radius = 0.01 }, position = [9, -1, 0], material.type = "Glass" }
        chip = { shape = { type = "Box", size = 0.01 }, position = [9, -2, 0], material.type = "Metal" }
        )" + objects,
            std::move(overrides)};
}

/// A wide block of glass between two heights.
std::string slab(const std::string& name, double bottom, double top, const std::string& fields = "ior = 1.5",
                 double width = 4) {
    return fmt::format("{0} = {{ shape = {{ type = 'Box', size = [{1}, {2}, {1}] }}, position = [0, {3}, 0], "
                       "material = {{ type = 'Glass', {4} }} }}\n",
                       name, width, top - bottom, (top + bottom) / 2, fields);
}

double brightnessOf(const SceneSource& source) {
    return meanOf(render(source)).g;
}

/// The share of a glowing floor's light that comes straight up through the objects.
double passedBy(const std::string& objects, std::vector<Override> overrides = {}) {
    overrides.push_back({"objects.floor.material.emission", "1"});
    return brightnessOf(bench(objects, overrides));
}

/// Through parallel faces that each reflect these shares, with all reflections between them (Stokes, 1862).
double passedByFaces(const std::vector<double>& reflectances) {
    double odds = 0;
    for (const double reflectance : reflectances)
        odds += reflectance / (1 - reflectance);
    return 1 / (1 + odds);
}

double reflectanceBetween(double a, double b) {
    return std::pow((a - b) / (a + b), 2);
}

} // namespace

TEST_CASE("panes that touch or overlap are one pane, and a gap makes them two") {
    const double one = passedByFaces({kHeadOn, kHeadOn});
    CHECK(passedBy(slab("a", 1, 1.5) + slab("b", 1.5, 2)) == Approx(one).epsilon(0.003));
    CHECK(passedBy(slab("a", 1, 1.6) + slab("b", 1.5, 2)) == Approx(one).epsilon(0.003));
    CHECK(passedBy(slab("a", 1, 1.5) + slab("b", 1.504, 2)) ==
          Approx(passedByFaces({kHeadOn, kHeadOn, kHeadOn, kHeadOn})).epsilon(0.003));
}

TEST_CASE("the smaller solid owns an overlap, unless the other has priority") {
    const std::string nested = slab("water", 1, 2, "ior = 1.33") + slab("gem", 1.3, 1.7, "ior = 2.4", 2);
    const double outer = reflectanceBetween(1, 1.33);
    const double inner = reflectanceBetween(1.33, 2.4);
    CHECK(passedBy(nested) == Approx(passedByFaces({outer, inner, inner, outer})).epsilon(0.003));
    CHECK(passedBy(nested, {{"objects.water.priority", "1"}}) == Approx(passedByFaces({outer, outer})).epsilon(0.003));
}

TEST_CASE("a block that rests on a white floor hides nothing and adds nothing") {
    CHECK(brightnessOf(bench(slab("block", 0, 1, "ior = 1.5", 2),
                             {{"environment.color", "1"}, {"objects.floor.material.color", "1"}})) ==
          Approx(1).epsilon(0.01));
}

TEST_CASE("a block on the floor of a room, which is the inside of a solid, is no window to the sky") {
    const std::string room =
        "room = { shape = { type = 'Box', size = 8 }, position = [0, 5, 0], material.color = 0 }\n";
    CHECK(passedBy(room + slab("block", 1, 2), {{"environment.color", "1"}}) == 0);
}

TEST_CASE("light is absorbed by Beer's law, also around a camera under water") {
    const std::string ink = "ior = 1, absorption = [0.1, 0.4, 2]";
    CHECK(passedBy(slab("ink", 1, 3, ink)) == Approx(std::exp(-0.8)).epsilon(0.003));
    CHECK(passedBy(slab("ink", 1, 2, ink), {{"objects.ink.scale", "2"}}) == Approx(std::exp(-0.8)).epsilon(0.003));
    CHECK(passedBy(slab("ink", 0, 9, ink)) == Approx(std::exp(-2.4)).epsilon(0.003));
    // Radiance grows by the square of the index as it enters.
    CHECK(passedBy(slab("water", 1, 9, "ior = 1.33"), {{"render.bounces", "1"}}) ==
          Approx(1.33 * 1.33 * (1 - reflectanceBetween(1, 1.33))).epsilon(0.003));
}

TEST_CASE("a kernel that was made for clear glass follows edits that need more") {
    Program program(context(), loadScene(context().compiler(),
                                         bench(slab("ink", 1, 2, "ior = 1"), {{"objects.floor.material.emission", "1"},
                                                                              {"objects.speck.position.y", "1"}})));
    CHECK(program.needs() == 0);
    Renderer renderer(program);
    renderer.render();
    program.edit().set("objects.ink.material.absorption.g", {1});
    program.refresh();
    renderer.render();
    CHECK(meanOf(renderer.download()).g == Approx(std::exp(-1)).epsilon(0.003));
}

TEST_CASE("nested glass, media that only scatter and compensated rough materials vanish in a furnace") {
    const std::string material =
        GENERATE("{ type = 'Glass', ior = 1.33 }", "{ type = 'Glass', ior = 1, scattering = 3 }",
                 "{ type = 'Glass', scattering = [1, 3, 6], anisotropy = 0.6 }",
                 "{ type = 'Glass', roughness = 0.5, multiscatter = true }",
                 "{ type = 'Glass', roughness = 1, multiscatter = true }",
                 "{ type = 'Metal', color = 1, roughness = 0.5, multiscatter = true }",
                 "{ type = 'Metal', color = 1, roughness = 1, multiscatter = true }");
    INFO(material);
    const glm::dvec3 mean = meanOf(
        render(bench(fmt::format(R"(
        ball = {{ shape = {{ type = "Sphere", radius = 0.6 }}, position = [0, 2, 0], material = {} }}
        bubble = {{ shape = {{ type = "Sphere", radius = 0.2 }}, position = [0.2, 2.1, 0], material = {{ type = "Glass", ior = 1 }} }}
        gem = {{ shape = {{ type = "Box", size = 0.3 }}, position = [-0.2, 1.9, 0], material = {{ type = "Glass", ior = 1.8 }} }})",
                                 material),
                     {{"camera.fov", "12"}, {"environment.color", "1"}, {"objects.floor.material.emission", "1"}})));
    for (int channel = 0; channel < 3; ++channel)
        CHECK(mean[channel] == Approx(1).epsilon(0.01));
}

TEST_CASE("lights shine through a pane, onto a floor that is seen from under it or through it") {
    const std::string pane = slab("pane", 1, 1.02);
    const double passed = passedByFaces({kHeadOn, kHeadOn});
    const auto lit = [&](std::vector<Override> overrides) {
        // The floor is so dark that the pane sends next to nothing back to it.
        overrides.insert(overrides.end(), {{"objects.floor.material.color", "0.01"}, {"render.samples", "256"}});
        return brightnessOf(bench(pane, overrides)) * 100 * std::numbers::pi;
    };
    const Override under{"camera", "{ position = [0, 0.5, 0], target = [0, 0, 0], up = [0, 0, -1], fov = 5 }"};
    const Override bulb{"lights.bulb.intensity", "1"};
    // The pane brings the light nearer by a third of its thickness.
    CHECK(lit({under, bulb}) == Approx(passed / std::pow(1.5 - 0.02 / 3, 2)).epsilon(0.02));
    CHECK(lit({under, bulb, {"render.caustics", "false"}}) == 0);
    CHECK(lit({under, {"lights.sun.irradiance", "1"}}) == Approx(passed).epsilon(0.02));
    CHECK(lit({{"lights.sun.irradiance", "1"}}) == Approx(passed * passed).epsilon(0.02));
}

TEST_CASE("a mirror's image of a light lights the floor") {
    const std::string mirror = "mirror = { shape = { type = 'Box', size = [4, 0.2, 4] }, position = [0, 2.1, 0], "
                               "material = { type = 'Metal', color = 1 } }";
    const double found = brightnessOf(bench(mirror, {{"camera.position.y", "1"},
                                                     {"lights.bulb.intensity", "1"},
                                                     {"objects.floor.material.color", "1"},
                                                     {"render.bounces", "2"},
                                                     {"render.samples", "256"}}));
    CHECK(found * std::numbers::pi == Approx(1 / (1.5 * 1.5) + 1 / (2.5 * 2.5)).epsilon(0.01));
}

TEST_CASE("photons light a cloudy solid as paths do that find the sun by themselves", "[.slow]") {
    const auto lit = [](const char* caustics, const char* samples) {
        return brightnessOf(bench(slab("wax", 1, 1.5, "ior = 1.3, scattering = 3, absorption = 0.5", 1),
                                  {{"lights.sun", "{ type = 'SunLight', direction = [1, 1, 0], angle = 10 }"},
                                   {"camera.fov", "10"},
                                   {"render.size", "[32, 32]"},
                                   {"render.caustics", caustics},
                                   {"render.samples", samples}}));
    };
    CHECK(lit("true", "256") == Approx(lit("false", "4096")).epsilon(0.04));
}

TEST_CASE("a picture with caustics is the same in one run and in parts") {
    const Program program(context(), loadScene(context().compiler(),
                                               bench(slab("pane", 1, 1.02), {{"lights.sun.irradiance", "1"},
                                                                             {"objects.floor.material.color", "0.5"},
                                                                             {"render.samples", "100"}})));
    Renderer renderer(program);
    renderer.restart(View::of(program), {0, 100});
    for (const uint32_t samples : {3U, 30U, 67U})
        renderer.addSamples(samples);
    CHECK(rmse(renderer.download(), render(program)) < 1e-6);
}

TEST_CASE("a clamp limits indirect light, and spares direct light and mirror images") {
    const std::string ceiling =
        "top = { shape = { type = 'Box', size = [40, 1, 40] }, position = [0, 8, 0], material.color = 1 }";
    const auto lit = [&](const char* bounces, const char* clamp) {
        return brightnessOf(bench(ceiling, {{"lights.bulb.intensity", "100"},
                                            {"objects.floor.material.color", "1"},
                                            {"render.bounces", bounces},
                                            {"render.clamp", clamp}}));
    };
    const double direct = lit("1", "0");
    CHECK(lit("2", "0") > direct + 0.1);
    CHECK(lit("2", "0.001") == Approx(direct).margin(0.002));
    CHECK(passedBy(slab("pane", 1, 2), {{"render.clamp", "0.001"}}) > 0.9);
}

TEST_CASE("the medium of docs/glass.md is that of glass with its numbers", "[.slow]") {
    const std::string page = readFile(sourcePath("docs/glass.md"));
    const size_t start = page.find("import isograd;");
    const TempFolder folder;
    const auto module = folder.write("milky.slang", page.substr(start, page.find("```", start) - start));
    const std::string milk =
        slab("milk", 1, 1.5, "ior = 1.33, absorption = 0.01, scattering = [4, 5, 6], anisotropy = 0.7");
    CHECK(passedBy(milk, {{"modules", fmt::format("['{}']", module.string())},
                          {"objects.milk.material", "{ type = 'Milky' }"}}) == Approx(passedBy(milk)).epsilon(0.002));
}

} // namespace isograd::test
