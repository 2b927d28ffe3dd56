#include "diff/trial.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <random>

namespace isograd::test {
namespace {

/// Both ways of taking a derivative are noisy, so what moves should fill the picture.
const std::vector<Override> kNearTheBlob{{"camera.target", "[0.7, 0.3, 0.2]"}, {"camera.fov", "12"}};

const SceneSource kLampLit{"lamp.toml", R"(
    render = { size = [48, 32], integrator = "path", bounces = 2 }
    camera = { position = [0, 2, 4], target = [0, 0.6, 0], fov = 32 }
    [objects]
    floor.shape.type = "Plane"
    ball = { shape = { type = "Sphere", radius = 0.4 }, position = [-0.4, 0.4, 0] }
    lamp = { shape = { type = "Sphere", radius = 0.3 }, position = [0.8, 1.2, 0], material = { color = 0, emission = 5 } })"};

} // namespace

TEST_CASE("derivatives match differences where only shading changes") {
    const std::string path = GENERATE("objects.ball.material.color.g", "objects.floor.material.color.even",
                                      "objects.blob.material.color", "lights.sun.irradiance", "environment.color.b");
    CHECK(Trial(stillLife(), path, 32).error() < kShadingLimit);
}

TEST_CASE("a roughness's derivative matches differences") {
    // Differences of a roughness turn rays past edges. A long step keeps that noise under the limit.
    CHECK(Trial(stillLife(kNearTheBlob), "objects.blob.material.roughness", 512, 0.03F).error() < kShadingLimit);
}

TEST_CASE("the interior term moves hits and normals") {
    // The blob fills the picture, and the sun is behind the camera.
    const SceneSource close = stillLife({{"camera.position", "[0.8, 3, 0.3]"},
                                         {"camera.target", "[0.8, 0.4, 0.2]"},
                                         {"camera.fov", "7"},
                                         {"lights.sun.direction", "[0.2, 1, 0.1]"},
                                         {"render.bounces", "1"}});
    const std::string path = GENERATE("objects.blob.shape.b.radius", "objects.blob.position.x", "objects.blob.scale.y");
    Trial trial(close, path, 128);
    CHECK(trial.error() < kGeometryLimit);
    CHECK(trial.error(kAllTerms & ~kInteriorTerm) > 5 * kGeometryLimit);
}

TEST_CASE("the silhouette term moves outlines") {
    Trial trial(stillLife(), "objects.ball.shape.radius", 512);
    CHECK(trial.error() < kEdgeLimit);
    CHECK(trial.error(kAllTerms & ~kSilhouetteTerm) > 2 * kEdgeLimit);
}

TEST_CASE("the silhouette term moves the horizon") {
    const SceneSource source =
        stillLife({{"camera.target", "[0.4, 2.7, 8]"}, {"objects.floor.material.color.odd", "0.6"}});
    const std::string path = GENERATE("camera.target.y", "objects.floor.rotation.z");
    Trial trial(source, path, 256);
    CHECK(trial.error() < kEdgeLimit);
    CHECK(trial.error(kAllTerms & ~kSilhouetteTerm) > 2 * kEdgeLimit);
}

TEST_CASE("the shadow term moves shadows") {
    // Only the shadow is in the picture.
    const SceneSource source =
        stillLife({{"objects.ball.position", "[1.5, 3.5, 2]"}, {"objects.blob.position.z", "-9"}});
    const std::string path = GENERATE("objects.ball.shape.radius", "lights.sun.direction.x");
    Trial trial(source, path, 512);
    CHECK(trial.error() < kEdgeLimit);
    CHECK(trial.error(kAllTerms & ~kShadowTerm) > 2 * kEdgeLimit);
}

TEST_CASE("all terms together move a marched shape, a texture and the camera") {
    const std::string path = GENERATE("objects.blob.shape.a.size.x", "objects.blob.rotation.z",
                                      "objects.floor.material.color.size", "camera.fov");
    CHECK(Trial(stillLife(kNearTheBlob), path, 1024).error() < kEdgeLimit);
}

TEST_CASE("a mirror shows things move") {
    const SceneSource source = stillLife({{"objects.blob.material.roughness", "0"},
                                          {"objects.blob.shape.a.size", "[6, 6, 0.8]"},
                                          {"objects.blob.position", "[0, 0, -1.5]"},
                                          {"objects.blob.rotation", "[0, 10, 0]"},
                                          {"camera.position", "[1, 1.2, -0.2]"},
                                          {"camera.target", "[0.1, 0.9, -1.2]"}});
    const std::string path = GENERATE("objects.ball.shape.radius", "objects.blob.rotation.y");
    CHECK(Trial(source, path, 512).error() < kEdgeLimit);
}

TEST_CASE("a lamp's light has derivatives") {
    CHECK(Trial(kLampLit, "objects.lamp.material.emission", 16).error() < kShadingLimit);
    CHECK(Trial(kLampLit, "objects.lamp.shape.radius", 512).error() < kEdgeLimit);
}

TEST_CASE("the area of a glowing sphere grows with its radius as the closed form says") {
    SceneSource source = kLampLit;
    source.overrides = {{"render", "{ size = [256, 256], integrator = 'path' }"},
                        {"camera", "{ position = [0, 50, 3], target = [0, 50, 0], fov = 30 }"},
                        {"objects.floor.material.color", "0"},
                        {"objects.lamp.position", "[0, 50, 0]"},
                        {"objects.lamp.shape.radius", "0.5"},
                        {"objects.lamp.material.emission", "1"}};
    Program program(context(), loadScene(context().compiler(), source));
    Differentiator differentiator(program,
                                  parametersOf(program.scene(), {program.scene().find("objects.lamp.shape.radius")}));
    const Image derivative =
        differentiator.forward({View::of(program), {0, program.scene().render.samples}}).derivative;
    // On the plane at distance 1 the area is pi r^2 / (d^2 - r^2).
    const double exact = 2 * 3.14159265 * 0.5 * 9 / std::pow(9 - 0.25, 2);
    CHECK(meanOf(derivative).g * std::pow(2 * std::tan(glm::radians(15.0)), 2) == Approx(exact).epsilon(0.03));
}

TEST_CASE("forward and reverse mode agree on the same samples, and repeat exactly") {
    Program program(context(), loadScene(context().compiler(), stillLife({{"render.bounces", "12"}})));
    std::vector<Value> values;
    for (const char* path : {"objects.ball.position", "objects.blob.shape.radius", "objects.blob.rotation.y",
                             "objects.blob.material.roughness", "objects.floor.material.color.size",
                             "lights.sun.direction.z", "environment.color.r", "camera.position.x"})
        values.push_back(program.scene().find(path));
    const std::vector<Parameter> parameters = parametersOf(program.scene(), values);
    const GradientRequest request{View::of(program), {5, 12}};
    Image weights(48, 32);
    std::mt19937 random(3);
    for (glm::vec4& weight : weights.pixels())
        weight = glm::vec4(glm::uvec4{random() % 9, random() % 9, random() % 9, 0});

    Differentiator all(program, parameters);
    const std::vector<double> gradient = all.reverse(request, weights);
    CHECK(all.reverse(request, weights) == gradient);
    const Jacobian jacobian = all.jacobian(request);
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Image forward = Differentiator(program, {parameters[i]}).forward(request).derivative;
        double weighted = 0;
        Image column(48, 32);
        for (size_t pixel = 0; pixel < forward.pixels().size(); ++pixel) {
            weighted += glm::dot(forward.pixels()[pixel], weights.pixels()[pixel]);
            std::copy_n(&jacobian.columns[i][3 * pixel], 3, &column.pixels()[pixel].r);
        }
        INFO("parameter " << i);
        CHECK(weighted != 0);
        CHECK(gradient[i] == Approx(weighted).epsilon(1e-3));
        CHECK(rmse(column, forward) < 1e-3 * rmse(forward, Image(48, 32)));
    }
}

TEST_CASE("the gradient by materials alone, which plays only their hits, is that of the whole tape") {
    Program program(context(), loadScene(context().compiler(), stillLife({{"render.bounces", "6"}})));
    const auto gradientBy = [&](const std::vector<std::string>& paths) {
        std::vector<Value> values;
        std::ranges::transform(paths, std::back_inserter(values),
                               [&](const std::string& path) { return program.scene().find(path); });
        return Differentiator(program, parametersOf(program.scene(), values))
            .reverse({View::of(program), {0, 8}}, Image(48, 32, glm::vec4(1, 2, 3, 0)));
    };
    const auto alone = gradientBy({"objects.ball.material.color.r", "objects.floor.material.color.size"});
    const auto whole =
        gradientBy({"objects.ball.material.color.r", "objects.floor.material.color.size", "camera.position.x"});
    CHECK(alone[0] == Approx(whole[0]).epsilon(1e-4));
    CHECK(alone[1] == Approx(whole[1]).epsilon(1e-3));
}

TEST_CASE("long paths that overflow the tape give the same derivative") {
    // Between a white floor and a mirror, paths are long.
    Program program(context(),
                    loadScene(context().compiler(), stillLife({{"render.bounces", "40"},
                                                               {"lights.sun.irradiance", "0"},
                                                               {"objects.floor.material.color.even", "1"},
                                                               {"objects.floor.material.color.odd", "1"},
                                                               {"objects.blob.material.color", "1"},
                                                               {"objects.blob.material.roughness", "0"},
                                                               {"objects.blob.shape.a.size", "[40, 0.3, 40]"},
                                                               {"objects.blob.position.y", "4"}})));
    const auto parameters = parametersOf(program.scene(), {program.scene().find("environment.color")});
    Differentiator differentiator(program, parameters);
    const DerivativeImage result = differentiator.forward({View::of(program), {0, 16}});
    // The picture is the sky's colour times its derivative.
    CHECK(meanOf(result.value).b > 0.1);
    CHECK(meanOf(result.derivative).b * 0.4 == Approx(meanOf(result.value).b).epsilon(1e-4));
    CHECK(differentiator.forward({View::of(program), {0, 16}}).derivative == result.derivative);
}

} // namespace isograd::test
