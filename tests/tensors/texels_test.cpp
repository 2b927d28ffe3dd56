// Derivatives by the texels of textures and skies, and fits of them. All use the same types.

#include "isograd/isograd.h"
#include "support/engine.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <numeric>
#include <random>

using namespace isograd;
using Catch::Contains;

namespace {

const std::string kLeft = "objects.left.material.color.file.texels";
const std::string kRight = "objects.right.material.color.file.texels";
const std::string kSky = "environment.file.texels";

Pixels randomPicture(int width, int height, unsigned seed) {
    std::mt19937 random(seed);
    Pixels picture = Pixels::filled(width, height, 0);
    for (float& value : picture.values)
        value = std::uniform_real_distribution(0.1F, 0.9F)(random);
    return picture;
}

/// Two panels that fill most of the picture, with one image.
LoadedScene panels(const test::TempFolder& folder, const Pixels& image) {
    writePixels(folder / "image.exr", image);
    std::string text = R"(render = { size = [32, 16], integrator = "path", bounces = 1, samples = 128 }
camera = { position = [0, 0, 2], target = [0, 0, 0], fov = 32 }
environment = { type = "ImageSky", file = { shape = [2, 4, 3], fill = 1 } }
)";
    for (const auto& [name, x] : {std::pair{"left", -0.5}, {"right", 0.5}})
        text += fmt::format(R"([objects.{}]
position = [{}, 0, 0]
shape = {{ type = "Box", size = [1, 1, 0.02] }}
material = {{ type = "Diffuse", color = {{ type = "ImageTexture", file = "image.exr" }} }}
)",
                            name, x);
    return {test::engine(), folder.write("panels.toml", text)};
}

double dotOf(const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

TEST_CASE("a gradient by texels predicts any change of them, through the mip levels") {
    // The first is magnified. The second has several odd sizes, and is seen between its levels 1 and 2.
    const auto [width, height] = GENERATE(std::pair{5, 4}, std::pair{45, 39});
    const test::TempFolder folder;
    LoadedScene scene = panels(folder, randomPicture(width, height, 1));
    const Pixels weights = randomPicture(32, 16, 2);
    const Gradient gradient = scene.gradient({kLeft, kRight, kSky}, weights);
    CHECK(gradient.at(kLeft) == gradient.at(kRight));

    // With one bounce the picture is linear in each.
    for (const std::string& path : {kLeft, kSky}) {
        CAPTURE(path, width);
        const TensorValues start = scene.tensor(path);
        REQUIRE(gradient.at(path).size() == start.values.size());
        const double before = dotOf(scene.render().values, weights.values);
        // Light is added to the green of the first rows, so a misplaced gradient would show.
        std::vector<float> change(start.values.size());
        for (size_t i = 1; i < change.size() / 2; i += 3)
            change[i] = 0.5F;
        TensorValues moved = start;
        std::ranges::transform(moved.values, change, moved.values.begin(), std::plus());
        scene.setTensor(path, moved);
        CHECK(dotOf(scene.render().values, weights.values) - before ==
              Approx(dotOf(gradient.at(path), change)).epsilon(0.02));
        scene.setTensor(path, start);
        CHECK(dotOf(scene.render().values, weights.values) == Approx(before).epsilon(1e-3));

        const std::vector<double>& entries = gradient.at(path);
        CHECK(dotOf(scene.derivative(path).values, weights.values) ==
              Approx(std::reduce(entries.begin(), entries.end())).epsilon(1e-3));
    }
}

TEST_CASE("texels keep their image's size, and are saved for every field that shares them") {
    const test::TempFolder folder;
    const Pixels image = randomPicture(5, 4, 1);
    LoadedScene scene = panels(folder, image);
    CHECK(scene.tensor(kLeft).shape == std::vector<size_t>{4, 5, 3});
    CHECK(scene.tensor(kLeft).values == image.values);
    CHECK_THROWS_WITH(scene.setTensor(kLeft, {{1, 1, 3}, {1, 1, 1}}), Contains("[4, 5, 3], not [1, 1, 3]"));
    CHECK_THROWS_WITH(scene.set(kLeft, -1), Contains("at least 0"));

    const Pixels other = randomPicture(5, 4, 3);
    scene.setTensor(kRight, {{4, 5, 3}, other.values});
    scene.replace("objects.left.position", "[-0.6, 0, 0]");
    scene.save(folder / "saved.toml");
    const LoadedScene saved(test::engine(), folder / "saved.toml");
    CHECK(saved.tensor(kLeft).values == other.values);
    CHECK(saved.tensor(kRight).values == other.values);
    CHECK(readPixels(folder / "image.exr").values == image.values);
}

TEST_CASE("a texture is found from grey, also when the fit is stopped and resumed") {
    const test::TempFolder folder;
    const Pixels truth = randomPicture(3, 3, 1);
    LoadedScene scene = panels(folder, truth);
    scene.set("render.samples", 256);
    writePixels(folder / "target.exr", scene.render());
    scene.set(kLeft, 0.5);
    scene.replace("fit", fmt::format("{{ parameters = ['{}'], views = [{{ image = 'target.exr' }}] }}", kLeft));
    scene.save(folder / "start.toml");

    FitOptions options{.output = folder / "fitted.toml", .resumes = true};
    std::stop_source stop;
    const auto stopEarly = [&](const Progress& progress) {
        if (progress.fraction >= 0.2)
            stop.request_stop();
    };
    CHECK_FALSE(
        fitScene(test::engine(), {folder / "start.toml"}, options, {.onProgress = stopEarly, .stop = stop.get_token()})
            .isComplete);
    CHECK(fitScene(test::engine(), {folder / "start.toml"}, options).matches);
    CHECK_THAT(LoadedScene(test::engine(), options.output).tensor(kRight).values,
               Catch::Approx(truth.values).margin(0.04));
}
