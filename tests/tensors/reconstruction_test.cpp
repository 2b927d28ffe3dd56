// Derivatives by tensors, and fits of them. All use the same types, and so the same kernels.

#include "isograd/isograd.h"
#include "support/engine.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <cmath>
#include <numeric>

using namespace isograd;
using Catch::Contains;

namespace {

const std::string kDistances = "objects.subject.shape.values";
const std::string kColors = "objects.subject.material.color.values";
const std::string kRing = "{ type = 'Torus', major = 0.28, minor = 0.13 }";

std::string gridScene(const std::string& start, int resolution) {
    return fmt::format(R"(render = {{ size = [32, 32], integrator = "path", bounces = 1, samples = 64 }}
camera = {{ position = [0, 1.3, 0.9], target = [0, 0, 0], fov = 40 }}
environment = {{ type = "GradientSky", top = 1, bottom = 0.4 }}
[objects.subject]
shape = {{ type = "Grid", resolution = {}, from = {} }}
material = {{ type = "Diffuse", color = {{ type = "ColorGrid", resolution = 2 }} }}
)",
                       resolution, start);
}

double sumOf(const auto& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

/// Renders the ring from four sides, and writes a scene that is to find it from a ball.
std::filesystem::path writeRingCase(const test::TempFolder& folder, int steps) {
    LoadedScene truth = LoadedScene::fromText(test::engine(), gridScene(kRing, 32));
    std::string text = gridScene("{ type = 'Sphere', radius = 0.3 }", 16) +
                       fmt::format("[fit]\nparameters = ['{}']\nsteps = {}\n", kDistances, steps);
    const std::vector<std::vector<double>> eyes = {
        {0.2, 1.5, 0.3}, {1.4, 0.5, 0.2}, {-0.5, -0.4, 1.4}, {-0.7, -1.2, -0.7}};
    for (size_t i = 0; i < eyes.size(); ++i) {
        truth.set("camera.position", eyes[i]);
        writePixels(folder / fmt::format("{}.exr", i), truth.render());
        text += fmt::format("[[fit.views]]\nimage = '{}.exr'\ncamera.position = [{}, {}, {}]\n", i, eyes[i][0],
                            eyes[i][1], eyes[i][2]);
    }
    return folder.write("start.toml", text);
}

} // namespace

TEST_CASE("both modes and differences agree on the derivatives by a tensor") {
    LoadedScene scene = LoadedScene::fromText(test::engine(), gridScene(kRing, 32));
    const Gradient gradient = scene.gradient({kDistances, kColors}, Pixels::filled(32, 32, 1));
    REQUIRE(gradient.at(kColors).size() == 2 * 2 * 2 * 3);
    for (const std::string& path : {kDistances, kColors}) {
        CAPTURE(path);
        const double forward = sumOf(scene.derivative(path).values);
        CHECK(sumOf(gradient.at(path)) == Approx(forward).epsilon(1e-3));
        const Pixels differences = scene.derivative(path, {.byDifferences = true, .step = 0.01});
        CHECK(forward == Approx(sumOf(differences.values)).epsilon(path == kColors ? 0.02 : 0.1));
    }
}

TEST_CASE("a ball becomes a ring, also when the fit is stopped and resumed") {
    const test::TempFolder folder;
    const std::filesystem::path start = writeRingCase(folder, 100);
    FitOptions options{.output = folder / "ring.toml"};
    std::stop_source stop;
    const auto stopHalfway = [&](const Progress& progress) {
        if (progress.fraction >= 0.5)
            stop.request_stop();
    };
    CHECK_FALSE(
        fitScene(test::engine(), {start}, options, {.onProgress = stopHalfway, .stop = stop.get_token()}).isComplete);
    CHECK_THROWS_WITH(fitScene(test::engine(), {start}, options), Contains("50 steps") && Contains("--resume"));

    options.resumes = true;
    const FitResult result = fitScene(test::engine(), {start}, options);
    CHECK(result.losses.size() == 51);
    CHECK(result.matches);
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        CHECK_THAT(entry.path().filename().string(), !Contains("checkpoint"));

    std::vector<Float3> onRing;
    for (int i = 0; i < 200; ++i) {
        const auto around = static_cast<float>(i);
        const float radius = 0.28F + 0.13F * std::cos(2.4F * around);
        onRing.push_back({radius * std::cos(around), 0.13F * std::sin(2.4F * around), radius * std::sin(around)});
    }
    LoadedScene ring(test::engine(), options.output);
    std::vector<float> errors = ring.distances(onRing).values;
    std::ranges::transform(errors, errors.begin(), [](float error) { return std::abs(error); });
    // A third of a cell, and of the hole's radius.
    CHECK(sumOf(errors) / 200 < 0.02);
    CHECK(ring.distances(std::vector<Float3>{{0, 0, 0}}).values[0] > 0.1);
}

TEST_CASE("colours and a plain number are fitted together") {
    const test::TempFolder folder;
    LoadedScene scene = LoadedScene::fromText(test::engine(), gridScene(kRing, 32), folder / "scene.toml");
    scene.setTensor(kColors, {{1, 1, 1, 3}, {0.8F, 0.3F, 0.1F}});
    writePixels(folder / "target.exr", scene.render());
    scene.set(kColors, 0.5);
    scene.set("objects.subject.position.x", 0.06);
    scene.replace("objects.subject.material.color.resolution", "1");
    scene.replace(
        "fit",
        fmt::format(
            "{{ parameters = ['{}', 'objects.subject.position.x'], steps = 60, views = [{{ image = 'target.exr' }}] }}",
            kColors));
    CHECK(scene.fit().matches);
    CHECK_THAT(scene.tensor(kColors).values, Catch::Approx(std::vector{0.8F, 0.3F, 0.1F}).margin(0.03));
    CHECK(scene.get("objects.subject.position.x")[0] == Approx(0).margin(0.01));
}
