// The real program in a real window, on an X server of its own, with xdotool for a user.

#include "base/stopwatch.h"
#include "image/image_file.h"
#include "isograd/editor.h"
#include "pebble.h"
#include "platform/files.h"
#include "support/engine.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;
using Words = std::vector<std::string>;

namespace {

namespace fs = std::filesystem;

constexpr int kPanelWidth = 350;

/// A program that runs beside the test, and never outlives it.
class Process {
public:
    /// Both of its outputs go to `log`, in whose folder it runs.
    Process(Words command, const fs::path& log) {
        writeFile(log, "");
        const fs::path folder = log.parent_path();
        std::vector<char*> arguments;
        for (std::string& word : command)
            arguments.push_back(word.data());
        arguments.push_back(nullptr);
        id_ = fork();
        if (id_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            dup2(open(log.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
            dup2(STDOUT_FILENO, STDERR_FILENO);
            if (chdir(folder.c_str()) == 0)
                execvp(arguments[0], arguments.data());
            _exit(127);
        }
        REQUIRE(id_ > 0);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    ~Process() {
        if (!status()) {
            kill(id_, SIGTERM);
            waitpid(id_, nullptr, 0);
        }
    }

    /// Nothing while it runs.
    std::optional<int> status() {
        if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
            status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
        return status_;
    }

private:
    pid_t id_ = 0;
    std::optional<int> status_;
};

/// Xvfb keeps its screen in a file in the XWD format: big-endian words, a palette, and then BGRX pixels.
Image readScreen(const fs::path& file) {
    const std::string bytes = readFile(file);
    const auto byte = [&](size_t index) { return static_cast<unsigned char>(bytes.at(index)); };
    const auto word = [&](size_t index) {
        return byte(4 * index + 1) << 16 | byte(4 * index + 2) << 8 | byte(4 * index + 3);
    };
    const size_t start = word(0) + 12 * word(19);
    const size_t stride = word(12);
    Image codes(word(4), word(5));
    for (int y = 0; y < codes.height(); ++y)
        for (int x = 0; x < codes.width(); ++x) {
            const size_t pixel = start + y * stride + 4 * x;
            codes.at(x, y) = glm::vec4(byte(pixel + 2), byte(pixel + 1), byte(pixel), 255) / 255.0F;
        }
    return codes;
}

class Desktop {
public:
    Desktop()
        : server_(
              {"Xvfb", "-displayfd", "1", "-screen", "0", "960x640x24", "-fbdir", ".", "-nolisten", "tcp", "-noreset"},
              serverFolder_ / "log") {
        waitUntil("Xvfb is ready", [&] {
            if (server_.status())
                FAIL("Xvfb did not start: " << readFile(serverFolder_ / "log"));
            std::istringstream lines(readFile(serverFolder_ / "log"));
            for (std::string line; std::getline(lines, line) && !lines.eof();)
                if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos)
                    display_ = ":" + line;
            return !display_.empty();
        });
    }

    /// The validation layers are on, and any message of theirs makes the exit status 3.
    void view(const std::string& file) {
        viewer_.emplace(Words{"env", "DISPLAY=" + display_, buildPath("isograd"), "view", file, "--size", "800x520"},
                        folder / "log");
        waitForMessage("loaded " + file);
        window_ = xdotool({"search", "--name", "isograd"});
        xdotool({"mousemove", "5", "200"});
    }

    std::string xdotool(Words arguments) const {
        arguments.insert(arguments.begin(), "xdotool");
        const RunResult result = runProgram(arguments, {.environment = {{"DISPLAY", display_}}});
        INFO(result.err);
        REQUIRE(result.status == 0);
        return result.out.substr(0, result.out.find('\n'));
    }

    void press(const std::string& keys) const { xdotool({"key", keys}); }
    void moveTo(glm::ivec2 point) const { xdotool({"mousemove", std::to_string(point.x), std::to_string(point.y)}); }

    void click(glm::vec2 point) const {
        moveTo(point);
        xdotool({"click", "1"});
    }

    void drag(glm::vec2 from, glm::vec2 by, const std::string& button = "1") const {
        moveTo(from);
        xdotool({"mousedown", button});
        moveTo(from + by / 2.0F);
        moveTo(from + by);
        xdotool({"mouseup", button});
    }

    void resize(int width, int height) {
        width_ = width;
        xdotool({"windowsize", window_, std::to_string(width), std::to_string(height)});
    }

    Image screen() const { return readScreen(serverFolder_ / "Xvfb_screen0"); }

    /// Looks only to the left of the side panel, which has a swatch of each colour.
    Patch find(const std::function<bool(glm::vec3)>& belongs) const {
        return Patch::of(screen(), belongs, width_ - kPanelWidth);
    }

    bool isMarkedUnsaved() const { return xdotool({"getwindowname", window_}).starts_with('*'); }

    void waitUntil(const std::string& what, const std::function<bool()>& holds) {
        for (const Stopwatch waited; !holds(); std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
            if (waited.seconds() < kPatienceSeconds && !(viewer_ && viewer_->status()))
                continue;
            if (holds())
                break;
            writeImage(buildPath("viewer-failure.png"), screen(), {.transfer = Transfer::Linear});
            FAIL("never true: " << what << "\nThe screen is in build/viewer-failure.png. The viewer said:\n" << log());
        }
        SUCCEED(what);
    }

    /// Each message counts once.
    void waitForMessage(const std::string& text) {
        waitUntil("it says '" + text + "'", [&] { return log().find(text, logRead_) != std::string::npos; });
        logRead_ = log().find(text, logRead_) + text.size();
    }

    void requireCleanExit() {
        waitUntil("it exits", [&] { return viewer_->status().has_value(); });
        INFO(log());
        REQUIRE(viewer_->status() == 0);
    }

    TempFolder folder;

private:
    std::string log() const { return viewer_ ? readFile(folder / "log") : ""; }

    TempFolder serverFolder_;
    Process server_;
    std::string display_;
    std::optional<Process> viewer_;
    std::string window_;
    int width_ = 800;
    size_t logRead_ = 0;
};

bool isErrorPanel(glm::vec3 codes) {
    return codes.r > 0.2F && codes.r < 0.3F && codes.r > 1.8F * codes.g && codes.r > 1.8F * codes.b;
}

/// The default material under a white sky.
bool isGrey(glm::vec3 codes) {
    return codes.r > 0.6F && codes.r < 0.95F && codes.g == codes.r && codes.b == codes.r;
}

bool isSliderKnob(glm::vec3 codes) {
    return glm::distance(codes * 255.0F, {58, 118, 208}) < 2;
}

} // namespace

TEST_CASE_METHOD(Desktop, "a scene is edited in the window while its module is broken and mended", "[window]") {
    const fs::path file = folder.write("scene.toml", kPebbleScene);
    folder.write("pebble.slang", pebbleModule());
    const auto saved = [&](const char* path) { return SceneEditor(engine(), {file}).property(path).numbers[0]; };
    const auto stone = [&] { return find(isMagenta); };
    const auto waitForStoneAt = [&](glm::vec2 place) {
        waitUntil("the stone has moved", [&] { return glm::distance(stone().center, place) < 10; });
    };
    view("scene.toml");
    waitUntil("the stone is shown", [&] { return stone().area > 15000; });
    const glm::vec2 middle = stone().center;

    click(middle);
    waitForMessage("selected objects.stone");
    waitUntil("it has an outline", [&] { return find(isOutline).area > 300; });

    drag(middle, {-120, 0});
    waitForStoneAt(middle - glm::vec2(124, 0));
    waitUntil("the title has a star", [&] { return isMarkedUnsaved(); });

    press("a");
    xdotool({"type", "pebb"});
    press("Return");
    waitForMessage("added pebble");
    waitUntil("a grey pebble is shown", [&] { return find(isGrey).area > 5000; });
    press("ctrl+z");
    waitUntil("it has gone again", [&] { return find(isGrey).area < 2000; });

    press("ctrl+s");
    waitForMessage("saved scene.toml");
    waitUntil("the star has gone", [&] { return !isMarkedUnsaved(); });
    CHECK(saved("objects.stone.position.x") == Approx(-0.77).margin(0.05));
    std::string text = readFile(file);
    const size_t added = text.find("position = [-");
    CHECK(text.erase(added, text.find('\n', added) + 1 - added) == kPebbleScene);

    // Panning moves the picture, and is no edit.
    drag(middle + glm::vec2(0, -150), {120, 0}, "3");
    waitForStoneAt(middle);
    CHECK_FALSE(isMarkedUnsaved());

    resize(960, 640);
    const glm::vec2 newMiddle = middle + glm::vec2(80, 60);
    waitForStoneAt(newMiddle);

    // The lowest slider of the panel is the radius, which the module's [Range] has made.
    click(newMiddle);
    waitForMessage("selected objects.stone");
    glm::vec2 knob(0);
    waitUntil("the radius has a slider", [&] {
        const Image codes = screen();
        for (int y = 200; y < codes.height(); ++y)
            for (int x = 700; x < codes.width(); ++x)
                knob = isSliderKnob(codes.at(x, y)) ? glm::vec2(x - 3, y - 5) : knob;
        return knob.x > 0 && find(isOutline).area > 300;
    });
    drag(knob, {-200, 0});
    waitUntil("the stone has shrunk", [&] { return stone().area < 1500 && isMarkedUnsaved(); });

    folder.write("pebble.slang", pebbleModule("norm(p) - raduis"));
    waitForMessage("pebble.slang:7");
    waitUntil("the error is shown over the last good picture",
              [&] { return find(isErrorPanel).area > 10000 && stone().area > 200; });

    folder.write("pebble.slang", pebbleModule("norm(p) - 4 * radius"));
    waitForMessage("reloaded");
    waitUntil("the mended shape is shown", [&] { return find(isErrorPanel).area < 500 && stone().area > 15000; });
    waitForStoneAt(newMiddle);

    press("F12");
    waitForMessage("wrote scene-001.png");
    CHECK(Patch::of(readImage(folder / "scene-001.png", Transfer::Linear).image, isMagenta).area > 15000);

    press("ctrl+q");
    waitForMessage("has unsaved edits");
    press("Return");
    requireCleanExit();
    CHECK(saved("objects.stone.shape.radius") == 0.1F);
}

TEST_CASE_METHOD(Desktop, "a compute shader runs in the window, and reloads", "[window]") {
    folder.write("paint.slang", halfShader("float3(1, 0, _Time > 0.2 ? 1 : 0)"));
    view("paint.slang");
    waitUntil("time has passed", [&] { return find(isMagenta).area > 80000; });
    CHECK(find(isMagenta).center.y > 300);

    const int area = find(isMagenta).area;
    press("F1");
    waitUntil("the list of keys covers the picture", [&] { return find(isMagenta).area < area - 30000; });
    press("Escape");

    folder.write("paint.slang", halfShader("float3(0.5)"));
    waitUntil("the new shader is shown", [&] { return find(isGrey).area > 80000; });
    press("ctrl+q");
    requireCleanExit();
}

TEST_CASE("with no display, view says so and other commands work") {
    const RunOptions options = {.environment = {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}}};
    const RunResult result = runIsograd({"view", "Sphere"}, options);
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("there is no display"));
    CHECK(runIsograd({"devices"}, options).status == 0);
    CHECK(runIsograd({"view", "missing.toml"}, options).status == 2);
}
