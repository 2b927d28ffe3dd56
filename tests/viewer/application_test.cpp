// All that lies behind the controls, on a device and with no window: the viewer's kernels, reloading and fitting.

#include "base/stopwatch.h"
#include "image/color.h"
#include "image/image_file.h"
#include "io/npy.h"
#include "pebble.h"
#include "platform/files.h"
#include "support/engine.h"
#include "viewer/application.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include <thread>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

namespace {

namespace fs = std::filesystem;

constexpr glm::ivec2 kSize{96, 64};

/// The pebble's scene with a built-in ball, whose kernels stay in the cache from one run to the next.
std::string ballScene() {
    return replaceAll(replaceAll(kPebbleScene, "modules = [\"pebble.slang\"]\n", ""), "\"Pebble\"",
                      "\"Sphere\", radius = 0.5");
}

/// Runs an application's frames as the window does.
struct Bench {
    void open(const std::string& name, const std::string& text) {
        file = folder.write(name, text);
        app.emplace(engine(), SceneSource{file}, "", [&](const std::string& line) { log += line + "\n"; });
        settle();
    }

    bool frame() {
        app->poll();
        app->runTasks();
        return app->draw({.size = {kSize.x, kSize.y}, .mostSamples = 16});
    }

    void runUntil(const std::function<bool()>& holds) {
        for (const Stopwatch waited; !holds();) {
            if (waited.seconds() > kPatienceSeconds)
                FAIL("waited in vain; the viewer said:\n" << log);
            if (!frame())
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    /// Until nothing is being compiled or rendered.
    void settle() {
        runUntil([&] { return !frame() && !app->view().busySeconds(); });
    }

    void saveAndReload(const std::string& name, const std::string& text) {
        const uint64_t before = app->files().generation;
        folder.write(name, text);
        runUntil([&] { return app->files().generation != before; });
        settle();
    }

    void saveAndFail(const std::string& name, const std::string& text, const std::string& message) {
        folder.write(name, text);
        runUntil([&] { return app->view().problem().find(message) != std::string::npos; });
    }

    void set(const std::string& path, const std::vector<float>& numbers) {
        app->editor()->drag(path, numbers);
        app->editor()->commit();
    }

    float number(const std::string& path) const { return app->editor()->property(path).numbers[0]; }

    /// Its sRGB codes.
    Image screen() const {
        const Pixels pixels = app->view().download();
        Image codes(pixels.width, pixels.height);
        for (int y = 0; y < pixels.height; ++y)
            for (int x = 0; x < pixels.width; ++x)
                codes.at(x, y) = {linearToSrgb(pixels.at(x, y, 0)), linearToSrgb(pixels.at(x, y, 1)),
                                  linearToSrgb(pixels.at(x, y, 2)), 1};
        return codes;
    }

    Patch stone() const { return Patch::of(screen(), isMagenta); }

    glm::vec3 middleOf(ViewChannel channel) {
        app->settings.channel = channel;
        settle();
        return screen().at(kSize.x / 2, kSize.y / 2);
    }

    TempFolder folder;
    fs::path file;
    std::string log;
    std::optional<Application> app;
};

} // namespace

TEST_CASE_METHOD(Bench, "the window's picture is the one that render writes", "[kernels]") {
    const std::string tone = GENERATE("none", "filmic", "reinhard");
    open("scene.toml", ballScene() + "exposure = -0.5\ntone = '" + tone + "'\n");
    REQUIRE(runIsograd({"render", file, "--size", "96x64", "-o", folder / "picture.png"}).status == 0);
    CHECK(stone().area > 300);
    CHECK(rmse(screen(), readImage(folder / "picture.png", Transfer::Linear).image) < 1.0 / 255);
}

TEST_CASE_METHOD(Bench, "the debug views show normals, depth, steps and a slice", "[kernels]") {
    open("scene.toml", ballScene() + "intersection = 'march'\n");
    CHECK(glm::distance(middleOf(ViewChannel::Normals), {0.5F, 0.5F, 1}) < 0.05F);
    CHECK(middleOf(ViewChannel::Depth).r == Approx(1 / (1 + 3.5 * 3.5 / 16)).margin(0.005));
    CHECK(middleOf(ViewChannel::Steps) != glm::vec3(screen().at(0, 0)));

    const glm::vec3 inside = middleOf(ViewChannel::Slice);
    CHECK(inside.b > inside.r);
    CHECK(app->view().picture().contourSpacing.value() == Approx(0.05));
    app->settings.slice.offset = 1;
    const glm::vec3 outside = middleOf(ViewChannel::Slice);
    CHECK(outside.r > outside.b);
}

TEST_CASE_METHOD(Bench, "an object is picked, outlined, framed and dropped", "[kernels]") {
    open("scene.toml", ballScene() + "[objects.floor]\nshape.type = 'Plane'\nposition.y = -1.25\n");
    app->pick({0.5F, 0.5F});
    settle();
    CHECK(app->selection == SceneItem{"objects", "stone"});
    CHECK(Patch::of(screen(), isOutline).area > 60);
    CHECK(glm::distance(Patch::of(screen(), isOutline).center, glm::vec2(kSize) / 2.0F) < 1);

    set("objects.stone.scale", {1, 0.5F, 1});
    set("objects.stone.rotation", {0, 0, 45});
    app->dropSelection();
    settle();
    CHECK(number("objects.stone.position.y") == Approx(-1.25 + std::sqrt((0.25 + 0.0625) / 2)).margin(0.002));

    app->frameSelection();
    settle();
    CHECK(glm::distance(stone().center, glm::vec2(kSize) / 2.0F) < 3);
    app->pick({0.02F, 0.02F});
    settle();
    CHECK_FALSE(app->selection.isEntry());
}

TEST_CASE_METHOD(Bench, "numbers show in the next frame, with no compile") {
    open("scene.toml", ballScene());
    const int compilations = engine().compilations();
    app->editor()->drag("objects.stone.position.x", {1});
    frame();
    CHECK(stone().center.x / static_cast<float>(screen().width()) > 0.65F);
    CHECK_FALSE(app->view().busySeconds());
    CHECK(engine().compilations() == compilations);
}

TEST_CASE_METHOD(Bench, "of types that are chosen faster than they compile, the last one shows") {
    open("scene.toml", ballScene());
    const auto choose = [&](const std::string& type) {
        app->editor()->set("objects.stone.shape", "{ type = '" + type + "' }");
        frame();
    };
    for (const char* type : {"Torus", "Cone", "Box"})
        choose(type);
    settle();
    const Image shown = screen();
    const std::string text = app->editor()->text();

    // This viewer closes while it compiles.
    choose("Capsule");
    open("box.toml", text);
    CHECK(rmse(shown, screen()) < 1e-4);
}

TEST_CASE_METHOD(Bench, "a large picture starts coarse and then sharpens") {
    open("scene.toml", ballScene());
    LiveView& view = app->view();
    const ViewFrame large{.size = {2560, 1920}, .isDragging = true};
    view.draw({}, large);
    CHECK(view.picture().size[0] < large.size[0]);
    while (view.draw({}, large))
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    CHECK(view.picture().size == large.size);
}

TEST_CASE_METHOD(Bench, "a narrow window shows the whole width of the scene's picture") {
    open("scene.toml", ballScene());
    const int area = stone().area;
    saveAndReload("scene.toml", replaceAll(ballScene(), "[48, 64]", "[192, 64]"));
    CHECK(stone().area == Approx(area / 4.0).epsilon(0.1));
    CHECK(number("camera.fov") == 40);
}

TEST_CASE_METHOD(Bench, "the path tracer accumulates, restarts on a change, and is denoised") {
    open("scene.toml", ballScene() + "[objects.floor]\nshape.type = 'Plane'\nposition.y = -0.5\n");
    app->settings.integrator = Integrator::Path;
    settle();
    CHECK(app->view().picture().samples == 16);
    const Image noisy = screen();

    app->settings.denoises = true;
    settle();
    const auto roughness = [](const Image& image) {
        float sum = 0;
        for (int y = 46; y < image.height(); ++y)
            for (int x = 1; x < image.width(); ++x)
                sum += std::abs(image.at(x, y).g - image.at(x - 1, y).g);
        return sum;
    };
    CHECK(roughness(screen()) < 0.7F * roughness(noisy));

    set("objects.stone.position.x", {1});
    frame();
    CHECK(app->view().picture().samples == 1);
}

TEST_CASE_METHOD(Bench, "a comparison has a strip for each value, and an animation follows the time") {
    open("scene.toml", ballScene() + R"(
        [[animation.tracks]]
        path = "objects.stone.position.y"
        keys = { times = [0, 2], values = [0, 1] })");
    CHECK(app->duration() == 2);
    app->settings.time = 1;
    settle();
    CHECK(stone().center.y == Approx(21).margin(1));

    app->settings.comparison = Comparison{"environment.color", {"0", "1"}};
    settle();
    CHECK(app->view().picture().labels.size() == 2);
    CHECK(screen().at(47, 60).g == 0);
    CHECK(screen().at(48, 60).g > 0.99F);
    CHECK_FALSE(app->files().hasUnsavedEdits);
}

TEST_CASE_METHOD(Bench, "edits and the camera outlast a module's changes, and a compiler that crashes or hangs") {
    const std::string module = "import size;\n" + pebbleModule("norm(p) - no_diff factor() * radius");
    folder.write("size.slang", "float factor() { return 1; }");
    folder.write("pebble.slang", module);
    open("scene.toml", kPebbleScene);
    set("objects.stone.shape.radius", {0.3F});
    OrbitCamera eye = app->eye().value();
    eye.pan({0.5F, 0});
    app->settings.eye = eye.pose();
    settle();
    const Patch before = stone();

    saveAndFail("size.slang", "\nfloat factor() { return one; }", "size.slang:2");
    saveAndFail("size.slang", R"(
        [Differentiable] float cube(float x) { return x * x * x; }
        [Differentiable] float slope(float x) { var pair = diffPair(x); bwd_diff(cube)(pair, 1); return pair.d; }
        float factor() { var pair = diffPair(1.0); bwd_diff(slope)(pair, 1); return pair.d; })",
                "the Slang compiler crashed");
    CHECK(stone().area == before.area);

    // Slang would have to write out a billion sines. Only the next save ends that.
    const uint64_t generation = app->files().generation;
    folder.write("size.slang", R"(float factor() {
        var x = 1.0;
        [ForceUnroll] for (int i = 0; i < 1000; ++i)
            [ForceUnroll] for (int j = 0; j < 1000; ++j)
                [ForceUnroll] for (int k = 0; k < 1000; ++k)
                    x = sin(x);
        return x;
    })");
    runUntil([&] { return app->files().generation != generation; });
    set("objects.stone.position.y", {0.5F});
    runUntil([&] { return stone().center.y < before.center.y - 5; });
    app->editor()->undo();
    CHECK(app->view().busySeconds());

    saveAndReload("size.slang", "float factor() { return 2; }");
    CHECK(app->view().problem().empty());
    CHECK(stone().area == Approx(4 * before.area).epsilon(0.1));
    CHECK(glm::distance(stone().center, before.center) < 1);
    CHECK(number("objects.stone.shape.radius") == 0.3F);
    CHECK(app->files().hasUnsavedEdits);
}

TEST_CASE_METHOD(Bench, "a module on the default stage reloads under the same camera, and is saved as a scene") {
    open("pebble.slang", pebbleModule());
    const std::optional<CameraPose> eye = app->view().eye();
    saveAndReload("pebble.slang", replaceAll(pebbleModule(), "0.5", "0.25"));
    CHECK(number("objects.subject.shape.radius") == 0.25F);
    CHECK(app->view().eye() == eye);

    app->save(false);
    REQUIRE(app->fileQuestion);
    app->fileQuestion->answer(app->fileQuestion->suggestion);
    CHECK(SceneEditor(engine(), {folder / "pebble.toml"}).property("objects.subject.shape").text == "Pebble");
}

TEST_CASE_METHOD(Bench, "a scene that opens with a mistake appears once it is mended") {
    open("scene.toml", replaceAll(ballScene(), "radius", "raduis"));
    CHECK_THAT(app->view().problem(), Contains("scene.toml:13") && Contains("did you mean 'radius'"));
    CHECK_FALSE(app->view().picture().exists);
    saveAndReload("scene.toml", ballScene());
    CHECK(app->view().problem().empty());
    CHECK(stone().area > 300);
}

TEST_CASE_METHOD(Bench, "a file that changes under unsaved edits raises a question") {
    open("scene.toml", ballScene());
    saveAndReload("scene.toml", replaceAll(ballScene(), "0.5", "0.6"));
    CHECK(number("objects.stone.shape.radius") == 0.6F);

    set("objects.stone.shape.radius", {0.2F});
    const std::string theirs = replaceAll(ballScene(), "0.5", "0.7");
    folder.write("scene.toml", theirs);
    if (GENERATE(false, true))
        app->save(false); // Before the change has been noticed.
    runUntil([&] { return app->files().hasConflict; });
    CHECK(number("objects.stone.shape.radius") == 0.2F);
    CHECK(readFile(file) == theirs);

    SECTION("keeping the edits") {
        app->view().keepEdits();
        app->save(false);
        CHECK(readFile(file) == replaceAll(ballScene(), "0.5", "0.2"));
    }
    SECTION("loading the file") {
        app->view().takeFile();
        settle();
        CHECK(number("objects.stone.shape.radius") == 0.7F);
        app->editor()->undo();
        CHECK(number("objects.stone.shape.radius") == 0.2F);
    }
}

TEST_CASE_METHOD(Bench, "unsaved edits hold up leaving, and a preset is never saved over") {
    open("scene.toml", ballScene());
    app->open(file, true);
    settle();
    set("objects.stone.shape.radius", {0.2F});
    bool hasLeft = false;
    app->leave([&] { hasLeft = true; });
    app->save(false, app->afterUnsavedEdits);
    CHECK_FALSE(hasLeft);

    REQUIRE(app->fileQuestion);
    app->fileQuestion->answer(folder / "mine.toml");
    CHECK(hasLeft);
    CHECK(readFile(file) == ballScene());
    CHECK(readFile(folder / "mine.toml") == replaceAll(ballScene(), "0.5", "0.2"));
}

TEST_CASE_METHOD(Bench, "a fit is watched, steered, kept and undone") {
    const std::string settings = "integrator = 'path'\nbounces = 1\n";
    REQUIRE(runIsograd({"render", folder.write("truth.toml", ballScene() + settings), "--size", "32x32", "-o",
                        folder / "target.exr"})
                .status == 0);
    const std::string start = replaceAll(ballScene(), "[0.8, 0, 0.8]", "[0.4, 0.3, 0.4]") + settings + R"(
        [fit]
        parameters = ["objects.stone.material.color"]
        views = [{ image = "target.exr" }])";
    open("scene.toml", start);
    Fitting& fitting = app->fitting;
    fitting.start(*app->editor());
    fitting.run()->setPaused(true);
    CHECK_FALSE(app->canEdit());
    runUntil([&] { return !fitting.status().numbers.empty() || !fitting.status().error.empty(); });
    const std::string color = "objects.stone.material.color";
    REQUIRE(fitting.overlay() == Overlay{{color + ".r", 0.4F}, {color + ".g", 0.3F}, {color + ".b", 0.4F}});

    fitting.run()->setLocked(1, true);
    fitting.run()->setValue(1, 0.02F);
    fitting.run()->setPaused(false);
    runUntil([&] { return fitting.status().verdict || !fitting.status().error.empty(); });
    REQUIRE(fitting.status().error.empty());
    CHECK(fitting.status().losses.back() < fitting.status().losses.front() / 4);
    settle();
    CHECK(stone().area > 300);
    CHECK(app->editor()->text() == start);

    fitting.keep(*app->editor());
    CHECK(number("objects.stone.material.color.r") == Approx(0.8).margin(0.03));
    CHECK(number("objects.stone.material.color.g") == 0.02F);
    app->editor()->undo();
    CHECK(app->editor()->text() == start);
}

TEST_CASE_METHOD(Bench, "a grid follows its file, and its fit is watched, kept and saved") {
    const auto ball = [](float radius) {
        TensorValues grid{{8, 8, 8}};
        for (int i = 0; i < 512; ++i)
            grid.values.push_back(glm::length((glm::vec3(glm::ivec3(i / 64, i / 8, i) % 8) - 3.5F) / 4.0F) - radius);
        return encodeNpy(grid);
    };
    const std::string scene =
        replaceAll(ballScene(), "\"Sphere\", radius = 0.5", "'Grid', resolution = 8, size = 2, values = 'ball.npy'") +
        "integrator = 'path'\nbounces = 1\n";
    folder.write("ball.npy", ball(0.8F));
    REQUIRE(runIsograd({"render", folder.write("truth.toml", scene), "--size", "32x32", "-o", folder / "target.exr"})
                .status == 0);
    open("scene.toml", scene + R"(
        [fit]
        parameters = ["objects.stone.shape.values"]
        steps = 40
        views = [{ image = "target.exr" }])");
    const int large = stone().area;
    saveAndReload("ball.npy", ball(0.5F));
    CHECK(stone().area < large / 2);

    Fitting& fitting = app->fitting;
    fitting.start(*app->editor());
    runUntil([&] { return fitting.status().verdict || !fitting.status().error.empty(); });
    REQUIRE(fitting.status().error.empty());
    settle();
    CHECK(stone().area == Approx(large).epsilon(0.1));

    fitting.keep(*app->editor());
    app->editor()->save(file);
    CHECK(readFile(folder / "ball.npy") == ball(0.5F));
    open("saved.toml", readFile(file));
    CHECK(stone().area == Approx(large).epsilon(0.1));
}
