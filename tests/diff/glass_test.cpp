// Derivatives through glass, in media, off curved mirrors and of caustics. One scene's types serve all.

#include "diff/trial.h"
#include "image/image_file.h"

namespace isograd::test {
namespace {

SceneSource glass(const std::vector<Override>& overrides = {}) {
    return {.file = sourcePath("tests/reference/gradients/glass.toml"), .overrides = overrides};
}

/// The ball of glass fills a small picture.
SceneSource nearTheLens(std::vector<Override> overrides) {
    overrides.insert(overrides.begin(),
                     {{"camera.target", "[-1.05, 0.5, 0.3]"}, {"camera.fov", "16"}, {"render.size", "[32, 32]"}});
    return glass(overrides);
}

Image derivativeOf(const SceneSource& source, const std::string& path) {
    Program program(context(), loadScene(context().compiler(), source));
    Differentiator differentiator(program, parametersOf(program.scene(), {program.scene().find(path)}));
    return differentiator.forward({View::of(program), {0, program.scene().render.samples}}).derivative;
}

} // namespace

TEST_CASE("a curved mirror has a derivative by its size") {
    const SceneSource source = stillLife({{"objects.blob.material.roughness", "0"},
                                          {"objects.blob.shape.a.size", "0.1"},
                                          {"lights.sun.irradiance", "0"},
                                          {"camera.target", "[0.8, 0.4, 0.2]"},
                                          {"camera.fov", "10"}});
    CHECK(Trial(source, "objects.blob.shape.b.radius", 1024).error() < kEdgeLimit);
}

TEST_CASE("a medium has derivatives", "[.slow]") {
    const Override jade{"objects.lens.material",
                        "{ type = 'Glass', absorption = [1, 0.2, 0.6], scattering = 2, anisotropy = 0.3 }"};
    // Differences change which paths survive and where they scatter. Long steps keep that noise under the limits.
    CHECK(Trial(nearTheLens({jade}), "objects.lens.material.absorption", 1024, 0.1F).error() < kShadingLimit);
    for (const char* path : {"objects.lens.material.scattering", "objects.lens.material.anisotropy"})
        CHECK(Trial(nearTheLens({jade}), path, 1024, 0.2F).error() < kEdgeLimit);
}

TEST_CASE("derivatives through glass match Mitsuba's differences", "[.slow]") {
    // Those by the mirror's place and the pane's rotation are not within the limit; docs/fitting.md has their figures.
    const std::string path = GENERATE("lens.material.ior", "lens.shape.radius", "mirror.shape.radius");
    INFO(path);
    const Image truth = readImage(sourcePath("tests/reference/gradients") / (path + ".exr")).image;
    CHECK(blockError(derivativeOf(glass(), "objects." + path), truth, 8) < kEdgeLimit);
}

TEST_CASE("forward and reverse mode agree in glass, with a medium and a caustic", "[.slow]") {
    Program program(
        context(),
        loadScene(context().compiler(),
                  nearTheLens({{"lights.sun", "{ type = 'SunLight', direction = [0.3, 1, -0.4], angle = 20 }"},
                               {"lights.bulb", "{ type = 'PointLight', position = [-1, 3, -1] }"},
                               {"objects.lens.material.scattering", "0.5"}})));
    std::vector<Value> values;
    for (const char* path : {"objects.lens.shape.radius", "objects.lens.material.ior", "lights.sun.angle",
                             "objects.lens.material.scattering.g", "objects.floor.material.color.r"})
        values.push_back(program.scene().find(path));
    const std::vector<Parameter> parameters = parametersOf(program.scene(), values);
    const GradientRequest request{View::of(program), {0, 16}};
    const Image weights(32, 32, glm::vec4(1, 1, 1, 0));
    const std::vector<double> gradient = Differentiator(program, parameters).reverse(request, weights);
    for (size_t i = 0; i < parameters.size(); ++i) {
        INFO(values[i].path);
        const glm::dvec3 mean = meanOf(Differentiator(program, {parameters[i]}).forward(request).derivative);
        CHECK(gradient[i] != 0);
        CHECK(gradient[i] == Approx(32 * 32 * (mean.r + mean.g + mean.b)).epsilon(2e-3));
    }
}

TEST_CASE("a sun's rim in a mirror has a derivative") {
    const SceneSource source = stillLife({{"lights.sun.angle", "40"},
                                          {"objects.blob.material.roughness", "0"},
                                          {"render.bounces", "1"},
                                          {"camera.target", "[0.8, 0.6, 0.2]"},
                                          {"camera.fov", "4"}});
    CHECK(Trial(source, "lights.sun.direction.x", 512).error() < kEdgeLimit);
}

} // namespace isograd::test
