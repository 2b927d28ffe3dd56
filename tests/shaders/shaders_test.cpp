// GLSL shaders on the device, through the public headers.

#include "base/sampling.h"
#include "base/text.h"
#include "base/vectors.h"
#include "image/image_file.h"
#include "isograd/isograd.h"
#include "platform/files.h"
#include "support/engine.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <glm/glm.hpp>

namespace isograd::test {
namespace {

using Catch::Contains;
using glm::dvec2, glm::dvec3, glm::dvec4;

/// Drivers' own `asin` and `acos` are this far off.
constexpr double kCoarseAsin = 1e-3;

const std::string kShape = "objects.subject.shape.";

double mixed(double low, double high, double place) {
    const double t = std::abs(glm::fract(place / 2) * 2 - 1);
    return high + (low - high) * t;
}

/// The cases of constructs.glsl. GLM has GLSL's own conventions.
double construct(int number, dvec3 p, double k) {
    const dvec3 v(0.3, -0.2, 0.7);
    switch (number) {
    case 0:
        return glm::mod(p.x, k) + glm::mod(p.y, -k);
    case 1: {
        const glm::dmat2 b(p.z, 1, 0, 2);
        const dvec2 q = dvec2(p) * (glm::dmat2(1, 2, 3, k) * b);
        return glm::dot(b * q, dvec2(1, 2)) + 2 + (glm::dmat3x2(v.x, v.y, v.z, q.x, q.y, p.z) * v).y;
    }
    case 2: {
        const glm::dmat3 m(2, p.x, 0, 0, 3, k, p.y, 0, 4);
        glm::dmat4 n(m);
        n[3] = dvec4(p, 2);
        return (glm::inverse(m) * v).x + glm::determinant(m) + (glm::inverse(n) * dvec4(v, 1)).y + p.z * v.y + m[1].x;
    }
    case 3:
        return 2 * p.x + p.y + 1 + p.y * k + 4 * p.z;
    case 4:
        return 32 - 2 * k * p.y + 2 * v.z;
    case 5:
        return 3 * (p.x + p.y + k);
    case 6:
        return ((p.x + 2 * p.y + 0.2 * p.z) * k + 0.3 * p.z) * k + 0.4 * p.z + (p.x < 0 ? 2 : 3) * (2 + 0.1 * p.x);
    case 7:
        return p.x > 0 ? glm::distance(p, v) - k + 8 + p.y : glm::distance(p, -v) + 7 + p.z;
    case 8: {
        const glm::uvec2 bits = glm::uvec2(glm::floor(dvec2(p)) + 9.0) * 2654435769U;
        return ((bits.x >> 31) != (bits.y & 1) ? 2 : -1) * p.z + 8;
    }
    case 9: {
        const double t = glm::clamp((p.z - k) / (-3 - k), 0.0, 1.0);
        return std::atan2(p.y, p.x) + t * t * (3 - 2 * t) + 3 * p.x + glm::sign(p.y) * std::pow(std::abs(p.y), k) + 2 +
               glm::reflect(p, glm::normalize(v)).x + std::min(p.y, v.y) + glm::clamp(p.z, -0.5, 0.5) +
               1 / std::sqrt(4 + p.x);
    }
    case 10: {
        double weight = 0;
        for (const double i : {1, 1, 2, 2}) {
            p += glm::sin(k * dvec3(p.y, p.z, p.x)) / i;
            weight += 1 + p.x * p.x;
        }
        return p.y / weight;
    }
    case 11:
        return 2.5 + 7 * p.x + 16 / 9.0 + 120 + (p.y > 0 ? p.z : 0) + 0.5;
    case 12:
        return mixed(0.2, 1, 2 * p.x - 0.5) + 10 * mixed(1, 0.4, 2 * p.y - 0.5) + 1 + 2;
    case 13:
        return std::min(p.z, k * p.x) + (p.y < 0.5 ? p.y : 0) + std::asin(p.z / 2) + std::acos(p.y / 2);
    default:
        return mixed(0, 1, 2 * p.z - 0.5);
    }
}

TEST_CASE("GLSL keeps its meaning, and has its derivatives") {
    const TempFolder folder;
    Image picture(2, 2);
    for (int i = 0; i < 4; ++i)
        picture.at(i % 2, i / 2) = {i % 2 == 0 ? 0.2 : 1, 0, 0, i / 2 == 0 ? 0.4 : 1};
    writeImage(folder / "a.png", picture, {.transfer = Transfer::Linear, .alpha = true});
    folder.write("constructs.glsl", readFile(sourcePath("tests/shaders/constructs.glsl")));
    LoadedScene scene = LoadedScene::fromText(engine(), R"(
        modules = ["constructs.glsl"]
        [objects.subject.shape]
        type = "Constructs"
        iTime = 0.5
        iMouse = [0, 7, 0, 0]
        iChannel0 = "a.png"
        iChannel1 = [[0], [1]])",
                                              folder / "scene.toml");
    scene.setTime(2);
    SeededRandom random(1);
    std::vector<Float3> points(24);
    std::ranges::generate(points, [&] { return toFloat3(1.5F * random.inCube()); });

    for (int number = 0; number < 15; ++number) {
        CAPTURE(number);
        scene.set(kShape + "CASE", number);
        const Distances found = scene.distances(points, {}, true);
        const auto slope = [&](dvec3 p, dvec4 way) {
            const dvec4 h = 1e-6 * way;
            return (construct(number, p + dvec3(h), 1.5 + h.w) - construct(number, p - dvec3(h), 1.5 - h.w)) / 2e-6;
        };
        double byK = 0;
        for (size_t i = 0; i < points.size(); ++i) {
            const dvec3 p(points[i][0], points[i][1], points[i][2]);
            CHECK(found.values[i] == Approx(construct(number, p, 1.5)).margin(number == 13 ? kCoarseAsin : 1e-4));
            for (int axis = 0; axis < 3; ++axis)
                CHECK(found.gradients[i][axis] == Approx(slope(p, glm::dmat4(1)[axis])).margin(1e-3));
            byK += slope(p, {0, 0, 0, 1});
        }
        const std::vector<float> weights(points.size(), 1);
        CHECK(scene.distanceGradient({kShape + "K"}, points, weights).at(kShape + "K").at(0) ==
              Approx(byK).margin(5e-3));
    }
}

TEST_CASE("a smooth field has its gradient also where its parts tie, and a period of 0 repeats nothing") {
    const TempFolder folder;
    folder.write("blend.glsl", R"(
        float blend(float a, float b) {
            float overlap = max(1. - abs(a - b), 0.);
            return (a < b ? a : b) - overlap * overlap / 4.;
        }
        float map(vec3 p) { return blend(p.x, p.y) + mod(p, vec3(1, 1, 0)).z; })");
    LoadedScene scene = LoadedScene::fromText(engine(), R"(
        modules = ["blend.glsl"]
        objects.subject.shape.type = "Blend")",
                                              folder / "scene.toml");
    const std::vector<Float3> points = {{0, 0, 0}, {0, 0, 2}, {0.7F, 0.7F, -0.1F}, {-30, -30, 5}};
    const Distances found = scene.distances(points, {}, true);
    for (size_t i = 0; i < points.size(); ++i) {
        CHECK(found.values[i] == Approx(points[i][0] - 0.25 + points[i][2]));
        for (int axis = 0; axis < 3; ++axis)
            CHECK(found.gradients[i][axis] == Approx(axis == 2 ? 1 : 0.5).margin(1e-4));
    }
}

/// A left-handed camera in a tunnel with a ball to its right, or before a sheet with no inside.
const std::string kTunnel = R"(// café
#define SHEET 0
#define RADIUS (0.5)
const vec3 AT = vec3( .8, 0., 104. );
vec2 map(vec3 p) {
    if (SHEET == 1) return vec2(abs(p.z - 104.), 1);
    float ball = length(p - AT) - RADIUS, wall = 2. - length(p.xy);
    return SHEET == 2 || ball < wall ? vec2(ball, 7) : vec2(wall, 1);
}
void mainImage(out vec4 color, vec2 at) {
    vec3 way = normalize(vec3((2. * at - iResolution.xy) / iResolution.y, 2));
    float t = .5;
    vec2 hit;
    for (int i = 0; i < 99; i++) { hit = map(vec3(0, 0, 100) + t * way); t += hit.x; }
    color = vec4(hit.y == 7., fwidth(at.y) + dFdx(2. * at.x), iTime + iMouse.x, 1);
})";

glm::vec3 pixelOf(const Pixels& picture, int x, int y) {
    const float* at = &picture.values[3 * static_cast<size_t>(y * picture.width + x)];
    return {at[0], at[1], at[2]};
}

TEST_CASE("an endless shader is seen as it sees itself, and its materials can be painted") {
    const TempFolder folder;
    const auto file = folder.write("tunnel.glsl", kTunnel);
    LoadedScene scene = LoadedScene::load(engine(), {.file = file, .overrides = {{"render.size", "[32, 18]"}}});
    CHECK(scene.get("camera.position").at(2) == Approx(100).margin(0.01));
    CHECK(scene.get("camera.fov").at(0) == Approx(53.13).margin(0.1));
    CHECK(scene.get(kShape + "addedThickness").at(0) == 0);
    const Pixels own = scene.render({.aov = Aov::Albedo});
    CHECK(glm::distance(pixelOf(own, 19, 9), pixelOf(own, 12, 9)) > 0.3F);
    CHECK(scene.get("lights.lamp.intensity").at(0) > 1);

    scene.replace("objects.subject.material.color", "{ type = 'Palette', numbers = [7], colors = [[0, 1, 0]] }");
    const Pixels painted = scene.render({.aov = Aov::Albedo});
    CHECK(pixelOf(painted, 19, 9).g > 10 * pixelOf(painted, 19, 9).r);
    CHECK(pixelOf(painted, 12, 9) == pixelOf(own, 12, 9));

    ImageShader shader(engine(), file);
    shader.set({"iMouse", "[0.25, 0]"});
    shader.run(32, 18, 2);
    CHECK(pixelOf(shader.picture(), 19, 9) == glm::vec3(1, 3, 2.25));
    CHECK(pixelOf(shader.picture(), 12, 8) == glm::vec3(0, 3, 2.25));
    CHECK_THROWS_WITH(shader.set({"iMuse", "1"}), Contains("did you mean 'iMouse'"));
}

TEST_CASE("a field with no inside gets a thickness, and says so") {
    const TempFolder folder;
    std::string said;
    LoadedScene scene = LoadedScene::load(engine(),
                                          {.file = folder.write("tunnel.glsl", kTunnel),
                                           .overrides = {{kShape + "SHEET", "1"}, {"render.size", "[32, 18]"}}},
                                          {.onMessage = [&](const Message& message) { said += message.text; }});
    CHECK_THAT(said, Contains("addedThickness"));
    CHECK(pixelOf(scene.render({.aov = Aov::Depth}), 16, 9).r == Approx(4).margin(0.02));
    CHECK(scene.distances(std::vector<Float3>{{0, 0, 104}}).values.at(0) == 0);
}

TEST_CASE("a shader's constants and its materials' colours are fitted to a picture") {
    const TempFolder folder;
    folder.write("ball.glsl", "#define R 0.8\nvec2 map(vec3 p) { return vec2(length(p) - R, p.x > 0. ? 1 : 2); }");
    const auto file = folder.write("scene.toml", R"(format = 1
        modules = ["ball.glsl"]
        render = { size = [32, 32], integrator = "path", bounces = 1, samples = 64 }
        camera = { position = [0, 0, 4], target = [0, 0, 0] }
        environment.type = "UniformSky"
        objects.subject.shape.type = "Ball"
        objects.subject.material = { type = "Diffuse", color = { type = "Palette", numbers = [1], colors = [[0.2, 0.2, 0.2]] } }
        fit.parameters = ["objects.subject.shape.R", "objects.subject.material.color.colors"]
        fit.views = [{ image = "target.exr" }])");
    const std::string colors = "objects.subject.material.color.colors";
    writePixels(
        folder / "target.exr",
        LoadedScene::load(engine(), {.file = file, .overrides = {{kShape + "R", "0.9"}, {colors, "[[0.2, 0.5, 0.2]]"}}})
            .render());
    fitScene(engine(), {.file = file}, {.output = folder / "fitted.toml"});
    const LoadedScene fitted = LoadedScene::load(engine(), {.file = folder / "fitted.toml"});
    CHECK(fitted.get(kShape + "R").at(0) == Approx(0.9).margin(0.01));
    CHECK(fitted.get(colors + ".0").at(1) == Approx(0.5).margin(0.02));
}

TEST_CASE("a fit writes a shader back with only its numbers changed") {
    const TempFolder folder;
    const std::string code = "\xEF\xBB\xBF" + replaceAll(replaceAll(kTunnel, "SHEET 0", "SHEET 2"), "\n", "\r\n");
    const auto file = folder.write("tunnel.glsl", code);
    LoadedScene scene = LoadedScene::load(engine(), {.file = file});
    scene.set(kShape + "RADIUS", 0.625);
    scene.set(kShape + "AT.y", -0.25);
    scene.save(folder / "set.glsl");
    CHECK(readFile(folder / "set.glsl") ==
          replaceAll(replaceAll(code, "(0.5)", "(0.625)"), "0., 104. )", "-0.25, 104. )"));

    SeededRandom random(1);
    std::string cloud;
    for (int i = 0; i < 300; ++i) {
        const glm::vec3 p = glm::vec3(1, 0.1, 104) + 0.75F * random.direction();
        cloud += fmt::format("{:f} {:f} {:f}\n", p.x, p.y, p.z);
    }
    folder.write("ball.xyz", cloud);
    SceneSource source{.file = file, .overrides = {{"fit.target", "ball.xyz"}}};
    CHECK(fitScene(engine(), source, {.output = file}).output == file);
    const std::string fitted = readFile(file);
    CHECK(fitted.ends_with(code.substr(code.find(" );\r\nvec2 map"))));
    CHECK(std::stod(fitted.substr(fitted.find("RADIUS (") + 8)) == Approx(0.75).margin(1e-3));

    source.overrides.push_back({"fit.parameters", "['objects.subject.position']"});
    CHECK_THROWS_WITH(fitScene(engine(), source, {.output = file}), Contains("no constant of the shader"));
    CHECK(readFile(file) == fitted);
}

TEST_CASE("a scene can take two functions of one file, and one that is never called has its arguments as fields") {
    const TempFolder folder;
    folder.write("two-parts.frag", "uniform float u_time;\nfloat ball(vec3 p, float r) { return length(p) - r; }\n"
                                   "float map(vec3 p) { return p.y - u_time; }");
    const std::string text = R"(modules = ["two-parts.frag", "two-parts.frag#ball"]
        objects.a.shape = { type = "TwoParts" }
        objects.b.shape = { type = "TwoPartsBall", r = 2 })";
    LoadedScene scene = LoadedScene::fromText(engine(), text, folder / "scene.toml");
    scene.setTime(1);
    CHECK(scene.distances(std::vector<Float3>{{0, 5, 0}}, "a").values.at(0) == 4);
    CHECK(scene.distances(std::vector<Float3>{{0, 5, 0}}, "b").values.at(0) == Approx(3));
    CHECK_THROWS_WITH(scene.requireOutput(folder / "two-parts.frag"), Contains("two-parts.frag"));
}

} // namespace
} // namespace isograd::test
