#include "image/color.h"
#include "image/image_file.h"
#include "io/load.h"
#include "render/denoiser.h"
#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd::test {
namespace {

/// A reference scene, and what it takes to render it.
struct Studio {
    std::filesystem::path file;
    Program program;
    Renderer renderer{program};

    explicit Studio(const std::string& name)
        : file(sourcePath("tests/reference/scenes") / (name + ".toml")),
          program(context(),
                  loadScene(context().compiler(), {.file = file, .overrides = {{"render.caustics", "false"}}})) {}

    void render(uint32_t samples) { render(samples, View::of(program)); }

    void render(uint32_t samples, const View& view) {
        renderer.restart(view, {0, samples});
        renderer.finish();
    }

    /// The tone-mapped RMSE after denoising, as a share of that before.
    double errorLeftBy(Denoiser& denoiser) const {
        denoiser.run(renderer);
        const ToneMapping tone{.curve = ToneCurve::Reinhard};
        const Image reference = toneMapped(readImage(std::filesystem::path(file).replace_extension("exr")).image, tone);
        return rmse(toneMapped(denoiser.download(), tone), reference) /
               rmse(toneMapped(renderer.download(), tone), reference);
    }
};

} // namespace

TEST_CASE("the denoiser halves the error of 8 samples, and does no harm to many") {
    Studio studio(GENERATE("cornell", "balls"));
    INFO(studio.file);
    Denoiser denoiser(studio.program);
    studio.render(8);
    CHECK(studio.errorLeftBy(denoiser) < 0.5);
    studio.render(128);
    CHECK(studio.errorLeftBy(denoiser) < 1);
}

TEST_CASE("the denoiser follows a picture of any size as it gains samples") {
    Studio studio("balls");
    Denoiser following(studio.program);
    Denoiser fresh(studio.program);
    for (const glm::uvec2 size : {glm::uvec2(1, 1), glm::uvec2(7, 5), glm::uvec2(33, 17)}) {
        View view = View::of(studio.program);
        view.size = size;
        studio.renderer.restart(view, {0, 100});
        studio.renderer.addSamples(1);
        following.run(studio.renderer);
        for (const uint32_t more : {4U, 40U}) {
            studio.renderer.addSamples(more);
            following.update(studio.renderer);
            fresh.run(studio.renderer);
            CHECK(following.download() == fresh.download());
            CHECK(rmse(fresh.download(), studio.renderer.download()) < 0.2);
        }
    }
}

TEST_CASE("a firefly leaves no trace in a denoised picture") {
    Studio studio("balls");
    Denoiser denoiser(studio.program);
    studio.render(8);
    denoiser.run(studio.renderer);
    const Image clean = denoiser.download();

    std::vector<glm::vec4> pixels = studio.renderer.picture().download<glm::vec4>(clean.pixels().size());
    pixels[pixels.size() - size_t{8} * clean.width() - 20] += glm::vec4(300, 300, 300, 0);
    const Buffer spoiled = Buffer::from(context().device(), pixels);
    context().device().submit([&](Commands& commands) { commands.copy(spoiled, studio.renderer.picture()); });
    denoiser.run(studio.renderer);
    CHECK(rmse(denoiser.download(), clean) < 0.002);
}

// tests/shading/with_oidn runs this.
TEST_CASE("Open Image Denoise halves the error of 8 samples", "[.oidn]") {
    Studio studio(GENERATE("cornell", "balls"));
    INFO(studio.file);
    Denoiser denoiser(studio.program, DenoiseMethod::Oidn);
    studio.render(8);
    CHECK(studio.errorLeftBy(denoiser) < 0.5);
}

} // namespace isograd::test
