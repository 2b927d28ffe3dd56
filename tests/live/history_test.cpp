#include "io/load.h"
#include "live/light_history.h"
#include "render/renderer.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

using namespace isograd;

namespace {

/// Frames of one sample, as the viewer draws them.
struct Reel {
    Program program{test::context(), loadScene(test::context().compiler(), {"ball.toml", R"(
        render = { size = [96, 64], integrator = "path", bounces = 2 }
        camera = { position = [0, 2, 4], target = [0, 0.3, 0], fov = 30 }
        environment = { type = "GradientSky", top = 1, bottom = 0 }
        lights.key = { type = "PointLight", position = [1, 3, 1], intensity = 10 }
        objects.floor.shape.type = "Plane"
        objects.ball = { shape = { type = "Sphere", radius = 0.5 }, position = [0, 0.5, 0], material.color = 0.8 })"})};
    Renderer renderer{program};
    GBuffer gbuffer{program};
    LightHistory history{program};
    Denoiser denoiser{program, history};
    uint32_t seed = 0;

    void render(uint32_t samples) {
        View view = View::of(program);
        view.seed = ++seed;
        renderer.restart(view, {0, samples});
        renderer.finish();
    }

    Image frame(const std::string& path, float value, uint32_t samples = 1) {
        program.edit().set(path, {value});
        program.refresh();
        render(samples);
        gbuffer.render(renderer.view());
        history.advance(gbuffer, renderer.view().size);
        denoiser.run(renderer);
        return denoiser.download();
    }

    /// The errors of a picture and of one frame that is denoised alone.
    std::pair<double, double> errors(const Image& picture) {
        Denoiser alone(program);
        alone.run(renderer);
        const Image single = alone.download();
        render(256);
        const Image truth = renderer.download();
        const auto errorOf = [&](const Image& image) {
            double sum = 0;
            for (size_t i = 0; i < truth.pixels().size(); ++i)
                sum += glm::distance(image.pixels()[i], truth.pixels()[i]);
            return sum;
        };
        return {errorOf(picture), errorOf(single)};
    }
};

} // namespace

TEST_CASE("earlier frames take noise out of a moving picture", "[kernels]") {
    const std::string path = GENERATE("camera.position.x", "objects.ball.position.x");
    Reel reel;
    Image last;
    for (int i = 0; i < 12; ++i)
        last = reel.frame(path, 0.03F * static_cast<float>(i));
    const auto [error, alone] = reel.errors(last);
    CHECK(error < 0.9 * alone);
}

TEST_CASE("a sudden change leaves no trail", "[kernels]") {
    const auto [path, value] = GENERATE(table<std::string, float>({{"objects.ball.position.x", 0.8F},
                                                                   {"objects.ball.shape.radius", 0.2F},
                                                                   {"lights.key.position.x", -2},
                                                                   {"lights.key.intensity", 0},
                                                                   {"camera.position.x", 3}}));
    CAPTURE(path);
    Reel reel;
    reel.frame("camera.position.x", 0, 16);
    const auto [error, alone] = reel.errors(reel.frame(path, value));
    CHECK(error < 1.1 * alone);
}

TEST_CASE("at rest, the picture becomes the path tracer's own", "[kernels]") {
    Reel reel;
    const Image shown = reel.frame("camera.position.x", 0, Denoiser::kUnfilteredSamples);
    CHECK(std::ranges::equal(shown.pixels(), reel.renderer.download().pixels()));
}
