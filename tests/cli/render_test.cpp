// render, grad and fit, as a user runs them. They share one scene, and so its kernels.

#include "base/text.h"
#include "image/image_file.h"
#include "platform/files.h"
#include "support/still_life.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <gif_lib.h>
#include <nlohmann/json.hpp>

namespace isograd::test {
namespace {

using Catch::Contains;
using nlohmann::json;

class StillLife {
public:
    StillLife() {
        folder.write("scène one.toml", *stillLife({}, R"(
[[animation.tracks]]
path = "objects.ball.position.x"
keys = { times = [0, 0.1], values = [-0.9, 0] }

[fit]  # The ball's size.
parameters = ["objects.ball.shape.radius"]
samples = 16
views = [{ image = "target.exr" }]
)")
                                            .text);
    }

    RunResult run(const std::string& command, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {command, "scène one.toml"});
        return runIsograd(arguments, {.folder = folder.path()});
    }

    json succeed(const std::string& command, std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const RunResult result = run(command, arguments);
        INFO(result.err);
        REQUIRE(result.status == 0);
        return json::parse(result.out);
    }

    /// Presses Ctrl-C as soon as the command listens for it.
    RunResult interrupt(const std::string& arguments) const { return hold(arguments, 0, "kill -INT $!"); }

    /// Does something while the command is held, once it has worked long enough to have read its scene.
    RunResult meddle(const std::string& arguments, const std::string& deed) const { return hold(arguments, 10, deed); }

    /// Counts ticks of processor time from when the command listens for Ctrl-C.
    RunResult hold(const std::string& arguments, int ticks, const std::string& deed) const {
        return runProgram({"bash", "-c", R"("$0" )" + arguments + R"( &
            until ((0x$(awk '/SigCgt/ { print $2 }' /proc/$!/status) & 2)); do kill -0 $! || break; sleep 0.01; done
            used() { awk '{ print $14 + $15 }' /proc/$!/stat; }
            end=$(($(used) + $1))
            until (($(used) >= end)); do kill -0 $! || break; sleep 0.01; done
            kill -STOP $!; )" + deed + "; kill -CONT $!; wait $!",
                           buildPath("isograd").string(), std::to_string(ticks)},
                          {folder.path(), {{"XDG_CACHE_HOME", cachePath().string()}}});
    }

    Image read(const std::string& name) const { return readImage(folder / name).image; }

    TempFolder folder;
};

} // namespace

TEST_CASE_METHOD(StillLife, "frames are the animation's moments, and need no compile of their own") {
    const json moment = succeed("render", {"-o", "moment.exr", "--time", "0.0333333", "--samples", "2"});
    for (const char* key : {"device", "compile_seconds", "gpu_seconds", "bad_samples"})
        CHECK(moment.contains(key));
    const json frames = succeed("render", {"-o", "frame.exr", "--frames", "--samples", "2"});
    CHECK(succeed("render", {"-o", "some.exr", "--frames", "1-2", "--samples", "1"})["files"].size() == 2);
    CHECK(frames["compilations"] == 0);
    REQUIRE(frames["files"].size() == 3);
    CHECK(rmse(read(frames["files"][1]), read("moment.exr")) < 1e-4);
    CHECK(rmse(read(frames["files"][0]), read("moment.exr")) > 0.01);
}

TEST_CASE_METHOD(StillLife, "a GIF holds the frames, and leaves no other file") {
    CHECK(succeed("render", {"-o", "50% -a.gif", "--samples", "16"})["files"].size() == 1);
    CHECK_FALSE(std::filesystem::exists(folder / "50% -a.gif.frames"));
    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
        DGifOpenFileName((folder / "50% -a.gif").c_str(), nullptr),
        [](GifFileType* file) { DGifCloseFile(file, nullptr); });
    REQUIRE(gif);
    REQUIRE(DGifSlurp(gif.get()) == GIF_OK);
    REQUIRE(gif->ImageCount == 3);

    succeed("render", {"-o", "first.png", "--time", "0", "--samples", "16"});
    Image shown(gif->SWidth, gif->SHeight);
    for (size_t i = 0; i < shown.pixels().size(); ++i) {
        const GifColorType color = gif->SColorMap->Colors[gif->SavedImages[0].RasterBits[i]];
        shown.pixels()[i] = glm::vec4(color.Red, color.Green, color.Blue, 255) / 255.0F;
    }
    CHECK(rmse(shown, readImage(folder / "first.png", Transfer::Linear).image) < 0.01);
    CHECK_THAT(run("render", {"-o", "fast.gif", "--set", "animation.fps=100"}).err, Contains("frames a second"));
}

TEST_CASE_METHOD(StillLife, "a video plays the frames in their colours", "[.ffmpeg]") {
    const std::string name = GENERATE("a:%d.mp4", "a.webm", "a.mov");
    succeed("render", {"-o", name, "--samples", "16"});
    succeed("render", {"-o", "last.png", "--time", "0.0666667", "--samples", "16"});
    REQUIRE(runProgram({"ffmpeg", "-i", "file:" + name, "played%d.png"}, {folder.path()}).status == 0);
    CHECK_FALSE(std::filesystem::exists(folder / "played4.png"));
    CHECK(rmse(readImage(folder / "played3.png", Transfer::Linear).image,
               readImage(folder / "last.png", Transfer::Linear).image) < 0.03);
}

TEST_CASE_METHOD(StillLife, "a video without ffmpeg is refused before any frame is rendered") {
    const RunResult result =
        runIsograd({"render", "scène one.toml", "-o", "a.mp4"}, {folder.path(), {{"PATH", "/none"}}});
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("needs the program ffmpeg"));
    CHECK_FALSE(std::filesystem::exists(folder / "a.mp4.frames"));
}

TEST_CASE_METHOD(StillLife, "a transparent picture laid over its sky is the plain one, from EXR, PNG and parts") {
    const auto shoot = [&](const std::string& name, std::vector<std::string> more) {
        more.insert(more.end(), {"-o", name, "--set", "objects.floor.position.y=-1e6", "--set", "camera.position.y=0",
                                 "--set", "camera.target.y=1.2"});
        return run("render", more);
    };
    const std::string clear = "--set=render.transparent=true";
    REQUIRE(shoot("plain.exr", {"--samples=16"}).status == 0);
    REQUIRE(shoot("clear.png", {"--samples=16", clear}).status == 0);
    REQUIRE(shoot("a.exr", {"--samples=4", "--samples-from=0", clear}).status == 0);
    REQUIRE(shoot("b.exr", {"--samples=12", "--samples-from=4", clear}).status == 0);
    REQUIRE(runIsograd({"merge", "a.exr", "b.exr", "-o", "clear.exr"}, {folder.path()}).status == 0);

    const glm::vec3 sky(0.3, 0.33, 0.4);
    for (const bool isPng : {false, true}) {
        Image picture = read(isPng ? "clear.png" : "clear.exr");
        CHECK(picture.at(0, 0).a == 0);
        CHECK(std::ranges::any_of(picture.pixels(), [](glm::vec4 pixel) { return pixel.a > 0.2 && pixel.a < 0.8; }));
        for (glm::vec4& pixel : picture.pixels())
            pixel = {glm::vec3(pixel) * (isPng ? pixel.a : 1) + sky * (1 - pixel.a), 1};
        CHECK(rmse(picture, read("plain.exr")) < (isPng ? 2e-3 : 1e-5));
    }
    CHECK_THAT(shoot("clear.jpg", {clear}).err, Contains("alpha"));
}

TEST_CASE_METHOD(StillLife, "a time limit and Ctrl-C write the picture so far, and say how many samples it has") {
    const json limited = succeed("render", {"-o", "limited.exr", "--samples", "1000000", "--time-limit", "0"});
    const std::string samples = std::to_string(limited["samples"].get<int>());
    succeed("render", {"-o", "same.exr", "--samples", samples});
    CHECK(read("limited.exr") == read("same.exr"));

    const RunResult stopped = interrupt("render *.toml -o stopped.exr --samples 1000000");
    CHECK(stopped.status == 0);
    CHECK_THAT(stopped.err, Contains("stopped at") && Contains("of 1000000 samples"));
    CHECK(read("stopped.exr").at(0, 0).r > 0);
}

TEST_CASE_METHOD(StillLife, "each AOV holds what it names") {
    const auto atBall = [&](const std::string& aov) {
        succeed("render", {"-o", "a.pfm", "--aov", aov, "--size", "5x5", "--set", "camera.position=[-0.9, 0.6, 3.2]",
                           "--set", "camera.target=[-0.9, 0.6, 0]"});
        CHECK(glm::vec3(read("a.pfm").at(0, 0)) == glm::vec3(0));
        return read("a.pfm").at(2, 2);
    };
    CHECK(atBall("normal").b == Approx(1));
    CHECK(atBall("depth").g == Approx(2.55));
    CHECK(atBall("albedo").g == Approx(0.25));
    CHECK(atBall("object").r == 2);
}

TEST_CASE_METHOD(StillLife, "grad writes values, or colours with a legend, and shows the terms apart") {
    const auto sumOf = [&](const std::string& file, std::vector<std::string> more) {
        more.insert(more.end(), {"--parameter", "objects.ball.material.color.r", "--samples", "4", "-o", file});
        return succeed("grad", more)["sum"][0].get<double>();
    };
    const double sum = sumOf("a.exr", {});
    CHECK(sum > 10);
    CHECK(sumOf("b.exr", {"--method", "differences"}) == Approx(sum).epsilon(0.02));
    CHECK(sumOf("c.png", {"--term", "apart"}) == Approx(sum).epsilon(1e-4));
    CHECK(read("c.png").width() >= 3 * 48);
    CHECK(read("c.png").height() > 32);

    CHECK_THAT(run("grad", {"--parameter", "camera.fov", "--parameter", "objects.ball.scale", "-o", "a.exr"}).err,
               Contains("one --parameter"));
    const RunResult unknown = run("grad", {"--parameter", "objects.ball.shape.raduis", "-o", "a.exr"});
    CHECK(unknown.status == 2);
    CHECK_THAT(unknown.err, Contains("'radius'"));
    CHECK(read("a.exr").width() == 48);
}

TEST_CASE_METHOD(StillLife, "fit changes only its values, and the result works from another folder") {
    succeed("render", {"-o", "target.exr", "--samples", "64", "--set", "objects.ball.shape.radius=0.55"});
    std::filesystem::create_directory(folder / "out");
    const json result = succeed("fit", {"-o", "out/fitted.toml", "--report", "out/report.html"});
    CHECK(result["matches"] == true);
    CHECK(result["parameters"]["objects.ball.shape.radius"][0].get<double>() == Approx(0.55).margin(0.01));
    CHECK(result["courses"]["objects.ball.shape.radius"].size() == result["losses"].size());

    std::string fitted = readFile(folder / "out/fitted.toml");
    const size_t radius = fitted.find("radius = 0.5") + std::string("radius = ").size();
    fitted.replace(radius, fitted.find(' ', radius) - radius, "0.45");
    CHECK(replaceAll(fitted, "../target.exr", "target.exr") == readFile(folder / "scène one.toml"));
    CHECK(runIsograd({"fit", "fitted.toml", "-o", "again.toml", "--set", "fit.steps=1"}, {.folder = folder / "out"})
              .status == 0);
    CHECK_THAT(readFile(folder / "out/report.html"),
               Contains("data:image/png") && Contains("<svg") && Contains("objects.ball.shape.radius"));

    const RunResult stopped = interrupt("fit *.toml -o out/stopped.toml --set fit.samples=256");
    CHECK(stopped.status == (stopped.err.find("does not match") == std::string::npos ? 0 : 1));
    CHECK_THAT(stopped.err, Contains("the best so far"));
    CHECK_THAT(readFile(folder / "out/stopped.toml"), Contains("# The ball's size."));
}

TEST_CASE_METHOD(StillLife, "a fit in place keeps its start unless it matches, and keeps edits") {
    const std::filesystem::path file = folder / "scène one.toml";
    const std::string start = readFile(file);
    writeImage(folder / "target.exr", Image(48, 32, glm::vec4(1)));
    CHECK(run("fit", {"-o", "./scène one.toml", "--set", "fit.steps=1"}).status == 1);
    CHECK(readFile(file) == start);
    CHECK(std::filesystem::remove(folder / "scène one.fit1.toml"));

    succeed("render", {"-o", "truth.exr", "--samples", "64", "--set", "objects.ball.shape.radius=0.55"});
    std::filesystem::rename(folder / "truth.exr", folder / "target.exr");
    const std::string command = "fit *one.toml -o *one.toml";
    const RunResult clash = meddle(command, "sed -i s/0.45/0.44/ *one.toml");
    CHECK(clash.status == 2);
    CHECK_THAT(clash.err, Contains("both fitted and edited"));
    CHECK(readFile(file) == replaceAll(start, "0.45", "0.44"));
    CHECK_THAT(readFile(folder / "scène one.fit1.toml"), Contains("radius = 0.5"));

    CHECK(meddle(command, "sed -i 's/In front/Edited/' *one.toml").status == 0);
    CHECK_THAT(readFile(file), Contains("# Edited") && Contains("radius = 0.5"));
}

TEST_CASE_METHOD(StillLife, "no command replaces an input, by any name, or a read-only file") {
    namespace fs = std::filesystem;
    const std::string start = readFile(folder / "scène one.toml");
    const auto refuses = [&](const std::string& command, const std::vector<std::string>& arguments, const char* why) {
        const RunResult result = run(command, arguments);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Contains(why));
    };
    for (const char* link : {"a.png", "a.stl", "a.glsl", "a.html", "a.0001.exr"})
        fs::create_symlink("scène one.toml", folder / link);
    const fs::path target = folder.write("target.exr", "a photograph");
    fs::create_hard_link(target, folder / "b.toml");
    const char* isInput = "would replace the input";
    refuses("render", {"-o", "target.exr"}, isInput);
    refuses("render", {"-o", "a.exr", "--frames=2"}, isInput);
    refuses("grad", {"-o", "a.png", "--parameter", "camera.fov"}, isInput);
    refuses("mesh", {"-o", "a.stl"}, isInput);
    refuses("export", {"-o", "a.glsl"}, isInput);
    refuses("check", {"--report", "a.html"}, isInput);
    refuses("fit", {"-o", "b.toml"}, isInput);
    refuses("fit", {"-o", "c.toml", "--report", "a.html"}, isInput);

    writeImage(folder / "scène one.png", Image(1, 1));
    refuses("render", {"--set", "objects.ball.material.color={ type = 'ImageTexture', file = 'scène one.png' }"},
            isInput);
    fs::permissions(folder / "scène one.png", fs::perms::owner_read);
    refuses("render", {}, "read-only");
    CHECK(read("scène one.png") == Image(1, 1));
    CHECK(readFile(target) == "a photograph");
    CHECK(readFile(folder / "scène one.toml") == start);
}

TEST_CASE_METHOD(StillLife, "a fit that fails harms no file") {
    folder.write("fitted.toml", "as it was");
    const RunResult missing = run("fit", {"-o", "fitted.toml"});
    CHECK(missing.status == 2);
    CHECK_THAT(missing.err, Contains("target.exr"));
    CHECK(run("fit", {"-o", "target.exr"}).status == 2);
    CHECK(readFile(folder / "fitted.toml") == "as it was");
}

} // namespace isograd::test
