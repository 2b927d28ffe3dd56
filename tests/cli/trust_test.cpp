// Whatever the input, and whatever fails underneath, a render ends in a picture or a clear error, and loses nothing.

#include "image/image_file.h"
#include "isograd/isograd.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <unistd.h>

#include <cmath>
#include <random>

using namespace isograd;
using Catch::Contains;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

struct Ball {
    /// `prefix` goes before the program: settings of the environment, or a program that limits it.
    test::RunResult render(const Words& arguments, Words prefix = {}) const {
        prefix.insert(prefix.end(), {test::buildPath("isograd"), "render", "ball.toml", "--size", size, "-o", output});
        prefix.insert(prefix.end(), arguments.begin(), arguments.end());
        return test::runProgram(prefix, {folder.path()});
    }

    static Words failing(const std::string& call, int after) {
        return {"ISOGRAD_VALIDATE=0", "VK_LAYER_PATH=" + test::buildPath("tests/cli/failing_layer").string(),
                "VK_INSTANCE_LAYERS=VK_LAYER_ISOGRAD_failing", "FAILING_LAYER_CALL=" + call,
                "FAILING_LAYER_AFTER=" + std::to_string(after)};
    }

    /// Tells whether it was a picture.
    bool endsWell(const test::RunResult& result) const {
        INFO(result.err);
        if (result.status == 0) {
            REQUIRE(readImage(output).image.width() == 8);
            writeFile(output, "old");
            return true;
        }
        REQUIRE(result.status == 2);
        REQUIRE_THAT(result.err, Contains("error: ball.toml") || Contains("error: --set"));
        REQUIRE(readFile(output) == "old");
        return false;
    }

    test::TempFolder folder;
    std::string text = readFile(test::sourcePath("examples/cpp/ball.toml"));
    fs::path scene = folder.write("ball.toml", text);
    fs::path output = folder.write("pictures/out.exr", "old");
    std::string size = "8x8";
};

template <typename Values>
const auto& pick(const Values& values, std::mt19937& random) {
    return values[random() % values.size()];
}

} // namespace

// tests/scene tries thousands of such inputs on the reader alone. These go on to the device.
TEST_CASE_METHOD(Ball, "damaged scenes and odd overrides give a picture or an error") {
    const Words pieces = {"", "0", "-", "e38", "e-38", "99", "nan", "[", "\"", ",", "\n", "#", ".", "é", "\xFF"};
    const Words paths = {"camera.fov",
                         "camera.up",
                         "camera.position",
                         "camera.aperture",
                         "objects.ball.scale",
                         "objects.ball.slope",
                         "objects.ball.shape",
                         "render.bounces",
                         "render.fog",
                         "render.exposure",
                         "environment.color",
                         "objects.ball.position",
                         "objects.ball.shape.radius",
                         "objects.ball.material.color"};
    const Words values = {"0", "-1", "1e-45", "3e38", "4096", "inf", "[0, 0, 1]", "[3e38, -3e38, 0]", "", "{}", "é"};
    std::mt19937 random(1);
    constexpr int kRounds = 30;
    int pictures = 0;
    for (int round = 0; round < kRounds; ++round) {
        const std::string override = pick(paths, random) + "=" + pick(values, random);
        INFO(override);
        writeFile(scene, text);
        pictures += endsWell(render({"--samples", "2", "--set", override})) ? 1 : 0;

        // Near a number, damage most often leaves a scene that loads.
        std::string damaged = text;
        const size_t at = std::min(text.find_first_of("0123456789", random() % text.size()), text.size() - 1);
        damaged.replace(at + random() % 2, random() % 2, pick(pieces, random));
        INFO(damaged);
        writeFile(scene, damaged);
        pictures += endsWell(render({"--samples", "2"})) ? 1 : 0;
    }
    CHECK(pictures > kRounds / 2);
    CHECK(pictures < 2 * kRounds - kRounds / 2);
}

TEST_CASE("extreme numbers that a scene accepts give a finite picture") {
    const std::string text = R"(
        render = { size = [4, 4], samples = 2, integrator = "path" }
        environment.type = "UniformSky"
        lights.key.type = "PointLight"
        objects.floor = { position = [0, -0.5, 0], shape.type = "Plane", material.type = "Metal" }
        objects.ring = { shape.type = "Torus", material.type = "Glass" }
        objects.lamp = { position = [1, 1, 0], shape.type = "Torus", material = { type = "Metal", emission = 2 } })";
    LoadedScene scene = LoadedScene::fromText(Engine(), text);
    const Words paths = scene.paths();
    const std::vector<double> extremes = {0, 1e-45, 1e-30, 1e-7, 1, 179, 1e7, 1e19, 1e30, 3.4e38};
    std::mt19937 random(2);
    for (int round = 0; round < 400; ++round) {
        std::map<std::string, std::vector<double>> before;
        std::string changes;
        while (before.size() < 3) {
            const std::string& path = pick(paths, random);
            const std::vector<double> old = scene.get(path);
            std::vector<double> numbers = old;
            for (double& number : numbers)
                number = pick(extremes, random) * (random() % 4 == 0 ? -1 : 1);
            try {
                scene.set(path, numbers);
                before.emplace(path, old);
                changes += path + " = " + Catch::Detail::stringify(numbers) + "\n";
            } catch (const Error& error) {
                REQUIRE_THAT(error.what(), Contains(path));
            }
        }
        INFO("round " << round << ":\n" << changes);
        REQUIRE(std::ranges::all_of(scene.render().values, [](float value) { return std::isfinite(value); }));
        for (const auto& [path, numbers] : before)
            scene.set(path, numbers);
    }
}

TEST_CASE_METHOD(Ball, "memory may run out at any allocation") {
    int allocations = 0;
    for (;; ++allocations) {
        const test::RunResult result = render({"--samples", "1"}, failing("vkAllocateMemory", allocations));
        if (result.status == 0)
            break;
        INFO("after " << allocations << " allocations: " << result.err);
        REQUIRE(result.status == 3);
        REQUIRE_THAT(result.err, Contains("ran out of memory"));
        REQUIRE(readFile(output) == "old");
    }
    CHECK(allocations > 3);
}

TEST_CASE_METHOD(Ball, "a wavefront gives the same picture on a device that is nearly full") {
    const std::string integrator = GENERATE("preview", "path");
    CAPTURE(integrator);
    size = "320x200";
    const auto pictureWith = [&](const Words& prefix) {
        const test::RunResult result = render(
            {"--samples", "2", "--set", "render.integrator=" + integrator, "--set", "render.scheduler=wavefront"},
            prefix);
        INFO(result.err);
        REQUIRE(result.status == 0);
        return readImage(output).image;
    };
    Words nearlyFull = failing("vkAllocateMemory", 0);
    nearlyFull.emplace_back("FAILING_LAYER_SPARE=3000000");
    CHECK(rmse(pictureWith(nearlyFull), pictureWith({})) == 0);
}

TEST_CASE_METHOD(Ball, "a device that is lost halfway leaves a checkpoint to go on from") {
    const test::RunResult lost =
        render({"--samples", "1000000000", "--checkpoint", "0"}, failing("vkQueueSubmit", 150));
    CHECK(lost.status == 3);
    CHECK_THAT(lost.err, Contains("the device was lost"));
    CHECK(readFile(output) == "old");

    const test::RunResult resumed = render({"--samples", "1000000000", "--resume", "--time-limit", "0"});
    CHECK(resumed.status == 0);
    CHECK_THAT(resumed.err, Contains("Resuming from"));
}

TEST_CASE_METHOD(Ball, "a full disk costs the checkpoints and the picture, and leaves the old one") {
    // A limit on file size fails a write halfway as a full disk does. Noise keeps the picture from being compressed.
    const test::RunResult result = render({"--size", "256x256", "--samples", "2", "--checkpoint", "0", "--set",
                                           "camera.aperture=1", "--set", "camera.focus=1"},
                                          {"prlimit", "--fsize=2000"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("warning: no checkpoint was saved") && Contains("out.exr: cannot be written"));
    CHECK(readFile(output) == "old");
    CHECK(std::distance(fs::directory_iterator(output.parent_path()), {}) == 1);
}

TEST_CASE_METHOD(Ball, "a folder that cannot be written is refused before the render") {
    fs::permissions(output.parent_path(), fs::perms::owner_read | fs::perms::owner_exec);
    // Root writes anywhere until it gives that right up.
    const Words asUser =
        geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"} : Words{};
    const test::RunResult result = render({"--samples", "1000000000"}, asUser);
    fs::permissions(output.parent_path(), fs::perms::owner_all);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("out.exr: cannot be written: Permission denied"));
    CHECK(readFile(output) == "old");
}
