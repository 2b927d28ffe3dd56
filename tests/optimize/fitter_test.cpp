#include "image/image_file.h"
#include "optimize/fitter.h"
#include "support/pictures.h"
#include "support/still_life.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace isograd::test {
namespace {

using Catch::Contains;

const glm::vec3 kTruePosition(-0.9F, 0.6F, 0.2F);
const glm::vec3 kTrueColor(0.8F, 0.25F, 0.15F);

/// Fits the still life to one picture of it, `target.EXT` in a folder of its own.
class Fit {
public:
    void shoot(const std::string& name, const std::vector<Override>& truth = {}) {
        SceneSource source = stillLife(truth);
        source.overrides.push_back({"render.seed", "99"});
        writeImage(folder / name, render(source));
    }

    FitVerdict run(const std::string& parameters, const std::vector<Override>& start,
                   const std::string& view = "image = 'target.exr'") {
        SceneSource source = stillLife(
            start, fmt::format("[fit]\nsamples = 64\nparameters = [{}]\n[[fit.views]]\n{}", parameters, view));
        source.file = folder / "start.toml";
        Program program(context(), loadScene(context().compiler(), source));
        Fitter fitter(program);
        while (fitter.step()) {
        }
        fitted = program.scene();
        return fitter.judge();
    }

    float errorOf(const std::string& path, glm::vec3 truth) const {
        const auto numbers = fitted.get(path);
        return glm::distance(glm::vec3(numbers[0], numbers[1], numbers[2]), truth);
    }

    TempFolder folder;
    Scene fitted;
};

} // namespace

TEST_CASE_METHOD(Fit, "a fit that starts at the truth stays there") {
    shoot("target.exr");
    const FitVerdict verdict = run("'objects.ball.position', 'objects.ball.material.color'", {});
    CHECK(verdict.matches);
    CHECK(verdict.warnings.empty());
    CHECK(errorOf("objects.ball.position", kTruePosition) < 0.01);
    CHECK(errorOf("objects.ball.material.color", kTrueColor) < 0.01);
}

TEST_CASE_METHOD(Fit, "a start that does not overlap its target arrives") {
    shoot("target.exr");
    // Over two radii from its place, and smaller.
    const std::string start = "[0, 0.9, -0.5]";
    CHECK(run("'objects.ball.position', 'objects.ball.shape.radius'",
              {{"objects.ball.position", start}, {"objects.ball.shape.radius", "0.3"}})
              .matches);
    CHECK(errorOf("objects.ball.position", kTruePosition) < 0.02);
    CHECK(fitted.get("objects.ball.shape.radius")[0] == Approx(0.45).margin(0.01));
}

TEST_CASE("the duck's parts do not swallow each other on the way") {
    Program program(context(), loadScene(context().compiler(), {sourcePath("examples/fit/duck.toml")}));
    Fitter fitter(program);
    while (fitter.step()) {
    }
    CHECK(fitter.judge().matches);
    CHECK(program.scene().get("objects.duck.shape.rumpRadius")[0] == Approx(0.36).margin(0.02));
    CHECK(program.scene().get("objects.duck.shape.wingTip")[0] == Approx(-0.42).margin(0.02));
}

TEST_CASE_METHOD(Fit, "a fit works in any unit of length") {
    const double unit = GENERATE(0.001, 1000.0);
    const auto scaled = [&](double x, double y, double z) {
        return fmt::format("[{}, {}, {}]", unit * x, unit * y, unit * z);
    };
    std::vector<Override> values{
        {"camera.position", scaled(0.4, 2.6, 4)},         {"camera.target", scaled(0, 0.35, 0)},
        {"objects.floor.scale", scaled(1, 1, 1)},         {"objects.blob.scale", scaled(1, 1, 1)},
        {"objects.blob.position", scaled(0.8, 0.4, 0.2)}, {"objects.ball.shape.radius", fmt::to_string(0.45 * unit)},
        {"objects.ball.position", scaled(-0.9, 0.6, 0.2)}};
    shoot("target.exr", values);
    values.back() = {"objects.ball.position", scaled(-0.7, 0.7, 0)};
    CHECK(run("'objects.ball.position'", values).matches);
    CHECK(errorOf("objects.ball.position", kTruePosition * static_cast<float>(unit)) < 0.01 * unit);
}

TEST_CASE_METHOD(Fit, "clipped highlights of a PNG do not bias a fit") {
    shoot("target.png", {{"lights.sun.irradiance", "6"}});
    const Image target = readImage(folder / "target.png").image;
    REQUIRE(std::ranges::count_if(target.pixels(), [](glm::vec4 pixel) { return pixel.r == 1; }) > 300);
    CHECK(run("'lights.sun.irradiance'", {}, "image = 'target.png'").matches);
    CHECK(errorOf("lights.sun.irradiance", glm::vec3(6)) < 0.12);
}

TEST_CASE_METHOD(Fit, "an alpha channel gives an outline, whatever the colours are") {
    Program truth(context(), loadScene(context().compiler(), stillLife()));
    const Image outline = Differentiator(truth, {}).value({View::of(truth), {0, 64}, 0, true});
    Image cutOut = outline;
    for (glm::vec4& pixel : cutOut.pixels())
        pixel = {0, 1, 0, pixel.r};
    writeImage(folder / "cut out.png", cutOut, {.alpha = true});
    CHECK(run("'objects.ball.shape.radius', 'objects.ball.position.x'",
              {{"objects.ball.shape.radius", "0.3"}, {"objects.ball.position.x", "-0.7"}},
              "image = 'cut out.png'\nmatch = 'outline'")
              .matches);
    CHECK(errorOf("objects.ball.position", kTruePosition) < 0.01);
    CHECK(fitted.get("objects.ball.shape.radius")[0] == Approx(0.45).margin(0.01));
}

TEST_CASE_METHOD(Fit, "an outline is judged by its overlap") {
    Program truth(context(), loadScene(context().compiler(), stillLife()));
    Image mask = Differentiator(truth, {}).value({View::of(truth), {0, 64}, 0, true});
    shoot("target.exr", {{"lights.sun.irradiance", "9"}});
    const double area = meanOf(mask).r * static_cast<double>(mask.pixels().size());
    // A patch that the scene cannot have, of so many whole pixels.
    const auto [share, matches] = GENERATE(std::pair(0.012, true), std::pair(0.06, false));
    for (int i = 0; i < share * area; ++i)
        mask.at(22 + i % 3, 26 + i / 3 % 6) = glm::vec4(1);
    writeImage(folder / "mask.exr", mask);
    const FitVerdict verdict =
        run("'objects.ball.shape.radius'", {}, "image = 'target.exr'\nmask = 'mask.exr'\nmatch = 'outline'");
    CHECK(verdict.matches == matches);
    CHECK(verdict.typicalError == Approx(share).margin(0.012));
}

TEST_CASE_METHOD(Fit, "a fit keeps within limits, and says what it cannot do") {
    shoot("target.exr", {{"objects.ball.material.color", "[0, 0, 0]"}, {"lights.sun.irradiance", "0.5"}});
    const FitVerdict verdict =
        run("'objects.blob.material.roughness', 'objects.ball.shape.radius', 'camera.focus'", {});
    CHECK_FALSE(verdict.matches);
    CHECK(fitted.get("objects.blob.material.roughness")[0] <= 1);
    CHECK_THAT(fmt::to_string(fmt::join(verdict.warnings, " ")),
               Contains("do not determine camera.focus") && Contains("does not match"));
}

TEST_CASE_METHOD(Fit, "a roughness that starts at 0 is found, and one that is 0 stays") {
    const float truth = GENERATE(0.4F, 0.0F);
    shoot("target.exr", {{"objects.blob.material.roughness", fmt::to_string(truth)}});
    for (const char* seed : {"0", "1", "2", "3"}) {
        INFO("seed " << seed);
        run("'objects.blob.material.roughness'", {{"objects.blob.material.roughness", "0"}, {"render.seed", seed}});
        CHECK(fitted.get("objects.blob.material.roughness")[0] == Approx(truth).margin(0.02));
    }
}

TEST_CASE_METHOD(Fit, "parameters that can stand in for each other get a warning") {
    shoot("target.exr");
    const FitVerdict verdict = run("'objects.ball.shape.radius', 'objects.ball.scale', 'environment.color.r'", {});
    REQUIRE(verdict.warnings.size() == 1);
    CHECK_THAT(verdict.warnings[0], Contains("objects.ball.shape.radius") && !Contains("environment"));
}

TEST_CASE_METHOD(Fit, "what cannot be fitted is named") {
    shoot("target.exr");
    const std::string ball = "'objects.ball.position'";
    CHECK_THROWS_WITH(run("'objects.ball.postion'", {}), Contains("start.toml:") && Contains("'position'"));
    CHECK_THROWS_WITH(run("'objects.ball.shape.sides'", {{"objects.ball.shape", "{ type = 'Prism' }"}}),
                      Contains("objects.ball.shape.sides") && Contains("integer"));
    CHECK_THROWS_WITH(run(ball, {}, "image = 'missing.exr'"), Contains("missing.exr"));
    folder.write("text.png", "not a picture");
    CHECK_THROWS_WITH(run(ball, {}, "image = 'text.png'"), Contains("text.png"));
    writeImage(folder / "nan.exr", Image(8, 8, glm::vec4(NAN)));
    CHECK_THROWS_WITH(run(ball, {}, "image = 'nan.exr'"), Contains("NaN"));
    CHECK_THROWS_WITH(run(ball, {{"lights.sun.irradiance", "1e30"}, {"objects.floor.material.color.scale", "1e30"}}),
                      Contains("NaN"));
}

} // namespace isograd::test
