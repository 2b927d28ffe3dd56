// The public headers, used as another project would use them.

#include "isograd/isograd.h"
#include "platform/files.h"
#include "support/engine.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <array>
#include <numbers>
#include <numeric>

using namespace isograd;
using Catch::Contains;
using Numbers = std::vector<double>;

namespace {

const std::string kRadius = "objects.ball.shape.radius";
const std::string kColor = "objects.ball.material.color";

using test::engine;

LoadedScene ball() {
    return {engine(), test::sourcePath("examples/cpp/ball.toml"), {"render.size=[32, 32]"}};
}

double mean(const Pixels& pixels) {
    return std::accumulate(pixels.values.begin(), pixels.values.end(), 0.0) / static_cast<double>(pixels.values.size());
}

/// The share of the picture that the ball covers, from 3 away with a field of 45 degrees.
double coverage(double radius) {
    return std::numbers::pi * radius * radius / (9 - radius * radius) / std::pow(2 * std::tan(std::numbers::pi / 8), 2);
}

/// The message of the Error that a call throws for bad input.
std::string refusal(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        CHECK(error.cause() == Error::Cause::Input);
        return error.what();
    }
    return "no error";
}

} // namespace

TEST_CASE("pictures and derivatives follow the values that are set") {
    LoadedScene scene = ball();
    CHECK(mean(scene.render()) == Approx(1 - 0.75 * coverage(0.5)).margin(0.002));
    scene.set(kRadius, 0.8);
    const Pixels picture = scene.render();
    CHECK(mean(picture) == Approx(1 - 0.75 * coverage(0.8)).margin(0.002));
    CHECK(scene.warnings().empty());

    scene.set("render.samples", 256);
    const Pixels weights = Pixels::filled(32, 32, 1.0F / (32 * 32 * 3));
    const Gradient gradient = scene.gradient({kRadius, kColor, kColor + ".y", kRadius}, weights);
    const double byRadius = -0.75 * (coverage(0.801) - coverage(0.799)) / 0.002;
    REQUIRE(gradient.at(kRadius).size() == 1);
    CHECK(gradient.at(kRadius)[0] == Approx(byRadius).epsilon(0.08));
    CHECK_THAT(gradient.at(kColor), Catch::Approx(Numbers(3, coverage(0.8) / 3)).epsilon(0.02));
    CHECK(gradient.at(kColor + ".y") == Numbers{gradient.at(kColor)[1]});
    CHECK(mean(scene.derivative(kRadius)) == Approx(gradient.at(kRadius)[0]).epsilon(1e-3));
}

TEST_CASE("changes outlive a reload, and are saved") {
    const test::TempFolder folder;
    const auto file = folder.write("ball.toml", readFile(test::sourcePath("examples/cpp/ball.toml")));
    LoadedScene scene(engine(), file);
    std::filesystem::remove(file);
    scene.set("objects.ball.position.y", 0.25);
    scene.set("render.size", {12, 8});
    scene.replace("objects.twin", "{ shape.type = 'Sphere', material.type = 'Diffuse' }");
    scene.set(kColor, {0.5, 0.25, 0});
    scene.set("render.exposure", -1);
    const Pixels picture = scene.render();
    CHECK(picture.at(11, 7, 2) == 1);
    CHECK(scene.toneMapped(picture).at(11, 7, 2) == 0.5F);

    scene.save(file);
    CHECK_THAT(readFile(file), Contains("# A grey ball"));
    LoadedScene saved = LoadedScene::fromText(engine(), readFile(file));
    CHECK(saved.get("objects.ball.position") == Numbers{0, 0.25, 0});
    CHECK(saved.get("render.size") == Numbers{12, 8});
    CHECK(saved.paths("objects.twin.shape") == std::vector<std::string>{"objects.twin.shape.radius"});
    CHECK(saved.render().values == picture.values);

    writePixels(folder / "ball.exr", picture);
    CHECK(readPixels(folder / "ball.exr").values == picture.values);
}

TEST_CASE("a staged shape stays framed when a setting changes") {
    LoadedScene scene(engine(), "Sphere", {"objects.subject.shape.radius=7"});
    const Numbers camera = scene.get("camera.position");
    CHECK(camera[2] > 7);
    scene.set("render.seed", 16'777'215);
    CHECK(scene.get("render.seed") == Numbers{16'777'215});
    CHECK(scene.get("camera.position") == camera);
}

TEST_CASE("an animation moves with the time, and stays there") {
    LoadedScene scene = ball();
    scene.replace("animation.tracks", "[{ path = 'camera.position', orbit.period = 4 }]");
    scene.setTime(1);
    scene.set("render.seed", 1);
    CHECK_THAT(scene.get("camera.position"), Catch::Approx(Numbers{3, 0, 0}).margin(1e-5));
}

TEST_CASE("bad input is an Error that changes nothing") {
    LoadedScene scene = ball();
    CHECK_THAT(refusal([&] { scene.set("objects.ball.shape.raduis", 1); }), Contains("did you mean 'radius'?"));
    CHECK_THAT(refusal([&] { scene.set(kRadius, -1); }), Contains("at least 0"));
    CHECK_THAT(refusal([&] { scene.set(kRadius, Numbers{}); }), Contains("takes 1 numbers"));
    CHECK_THAT(refusal([&] { scene.set("render.samples", 0); }), Contains("render.samples"));
    CHECK_THAT(refusal([&] { scene.get("render.sampels"); }), Contains("did you mean 'render.samples'?"));
    CHECK_THAT(refusal([&] { scene.replace("objects.ball.shape.type", "Sphear"); }), Contains("'Sphere'"));
    CHECK_THAT(refusal([&] { scene.gradient({kRadius}, Pixels::filled(64, 16, 1)); }), Contains("64x16"));
    CHECK_THAT(refusal([&] { scene.gradient({kRadius}, {32, 32, {1}}); }), Contains("3072 values, not 1"));
    CHECK_THAT(refusal([&] { scene.derivative("objects.ball.slope"); }), Contains("no derivative"));
    CHECK(scene.get(kRadius) == Numbers{0.5});
    CHECK(scene.get("render.samples") == Numbers{64});

    scene.replace("render.integrator", "preview");
    CHECK_THAT(refusal([&] { scene.derivative(kRadius); }), Contains("render.integrator"));
    CHECK_THAT(refusal([] { const LoadedScene absent(engine(), "absent.toml"); }), Contains("absent.toml"));
    CHECK_THAT(refusal([] { const Engine absent({.device = "77"}); }), Contains("no device '77'"));
}

TEST_CASE("a user's kernel takes its arguments by name") {
    using Point = std::array<float, 4>;
    const DeviceBuffer points(engine(), std::vector<Point>{{2, 0, 0, 7}});
    DeviceBuffer distances(engine(), sizeof(float));
    ComputeKernel kernel(engine(), test::sourcePath("examples/cpp/project.slang"));
    kernel.bind("points", points).set("thickness", 0.25F).set("count", 1U);

    CHECK_THAT(refusal([&] { kernel.run(1); }), Contains("'distances', but nothing is bound"));
    CHECK_THAT(refusal([&] { kernel.bind("distance", distances); }), Contains("did you mean 'distances'?"));
    CHECK_THAT(refusal([&] { kernel.set("thickness", 0.25); }), Contains("float of 4 bytes"));
    CHECK_THAT(refusal([&] { kernel.bind("distances", DeviceBuffer(Engine(), 4)); }), Contains("another engine"));
    CHECK_THAT(refusal([&] { distances.upload(std::array{1.0F, 2.0F}); }), Contains("outside a buffer of 4"));

    kernel.bind("distances", distances).run(1);
    CHECK(distances.download<float>().at(0) == Approx(1.25));
    CHECK(points.download<Point>().at(0)[0] == Approx(0.75));
    CHECK(points.download<Point>().at(0)[3] == 7);
}

TEST_CASE("a number that was set stays so until the time is, even if it is animated") {
    LoadedScene scene = ball();
    scene.replace("animation.tracks", "[{ path = '" + kRadius + "', keys = { times = [0, 1], values = [0.25, 1] } }]");
    scene.set(kRadius, 0.75);
    scene.set("render.samples", 1);
    CHECK(scene.get(kRadius) == Numbers{0.75});
    CHECK_THAT(refusal([&] { scene.replace(kRadius, "2"); }), Contains("is animated"));
    scene.setTime(1);
    CHECK(scene.get(kRadius) == Numbers{1});
}

TEST_CASE("a scene that is made in memory is the scene of its file") {
    using Table = SceneData::Table;
    const Table object = {{"shape", Table{{"type", "Sphere"}}}, {"material", Table{{"color", 0.25F}}}};
    const SceneData data = Table{{"render", Table{{"size", SceneData::Array{32, 32}}, {"integrator", "path"}}},
                                 {"camera", Table{{"position", SceneData::Array{0, 0, 3}}, {"target", 0}, {"fov", 45}}},
                                 {"environment", Table{{"type", "UniformSky"}, {"color", 1}}},
                                 {"objects", Table{{"ball", object}}}};
    LoadedScene scene = LoadedScene::load(engine(), data.source());
    scene.set(kRadius, 0.5);
    CHECK(scene.render().values == ball().render().values);
    CHECK(SceneData(Table{{"a b", SceneData::Array{true, 0.1F, "\"c\""}}}).toml() ==
          R"({ "a b" = [true, 0.1, "\"c\""] })");
    CHECK_THAT(refusal([] { SceneData(1).source(); }), Contains("a scene is a table"));
}

TEST_CASE("a render that is stopped keeps its samples, and other work throws") {
    LoadedScene scene = ball();
    std::stop_source stop;
    const Monitor monitor{.onProgress = [&](const Progress&) { stop.request_stop(); }, .stop = stop.get_token()};
    const Pixels picture = scene.render({.sampling = {.samples = kMaxSamples}}, monitor);
    CHECK(mean(picture) == Approx(1 - 0.75 * coverage(0.5)).margin(0.02));
    CHECK_THAT(scene.warnings().at(0), Contains("stopped at"));
    CHECK(scene.get("render.samples") == Numbers{64});

    CHECK_THROWS_AS(scene.mesh({}, monitor), Cancelled);
    CHECK_THROWS_AS(scene.check({}, monitor), Cancelled);
    CHECK_THROWS_AS(scene.derivative(kRadius, {}, monitor), Cancelled);
    CHECK(scene.mesh({.resolution = 32}).volume == Approx(std::numbers::pi / 6).epsilon(0.01));
}

TEST_CASE("a job renders frames to files, and says what it does") {
    const test::TempFolder folder;
    SceneSource source{test::sourcePath("examples/cpp/ball.toml")};
    source.overrides = {{"render.samples", "1"},
                        {"animation.tracks", "[{ path = 'camera.position', orbit.period = 4 }]"}};
    RenderJob job(engine(), source, {.output = folder / "#.png", .frames = "2", .resumes = true});
    std::vector<std::string> said;
    const Monitor monitor{.onMessage = [&](const Message& message) { said.push_back(message.text); }};
    CHECK(job.run(monitor).files == std::vector{folder / "0.png", folder / "1.png"});
    CHECK_THAT(said.back(), Contains("Wrote") && Contains("1.png"));
    CHECK(job.run().files.empty());
}
