// Times the first picture of shapes that no run has combined before, for benchmark.py: new_combination DEVICE [SCENE]
// With a scene, that is open in the viewer, without its window, and the time runs from an edit to its first frame.

#include "base/stopwatch.h"
#include "isograd/isograd.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace isograd {
namespace {

constexpr std::array kShapes = {
    "{ type = 'Union', a.type = 'Torus', b.type = 'Cone' }",
    "{ type = 'SmoothDifference', a.type = 'Box', b = { type = 'Sphere', radius = 0.6 } }",
    "{ type = 'Twist', shape = { type = 'Extrude', profile.type = 'Star' } }",
    "{ type = 'Shell', shape = { type = 'Intersection', a.type = 'Cylinder', b.type = 'Octahedron' } }",
    "{ type = 'SmoothUnion', parts = [{ type = 'Capsule' }, { type = 'Pyramid' }, { type = 'RoundedBox' }] }",
    "{ type = 'Repeat', shape = { type = 'Rotate', angles = [0, 30, 0], shape.type = 'BoxFrame' } }",
    "{ type = 'Morph', a.type = 'Icosahedron', b = { type = 'Revolve', profile.type = 'Rectangle' } }"};

double secondsToPicture(const Engine& engine, const std::string& shape) {
    const Stopwatch stopwatch;
    LoadedScene::fromText(engine, fmt::format("render.size = [640, 360]\nobjects.floor.shape.type = 'Plane'\n"
                                              "objects.subject = {{ position = [0, 0.6, 0], shape = {} }}",
                                              shape))
        .render();
    return stopwatch.seconds();
}

/// Draws as the viewer does while it waits.
void drawUntil(LiveView& view, const std::function<bool()>& isDone) {
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
        view.poll();
        view.draw({}, {.size = {1280, 720}});
        if (!view.problem().empty())
            throw InputError(view.problem());
    } while (!isDone());
}

double secondsToFrame(LiveView& view, const std::string& shape) {
    drawUntil(view, [&] { return view.picture().isCurrent && !view.busySeconds(); });
    const Stopwatch stopwatch;
    view.editor()->set("objects.subject", fmt::format("{{ position = [0, 0.6, 0], shape = {} }}", shape));
    drawUntil(view, [&] { return view.picture().isCurrent; });
    return stopwatch.seconds();
}

void report(const std::function<double(const std::string&)>& secondsFor) {
    secondsFor("{ type = 'Sphere' }");
    std::vector<double> seconds;
    seconds.reserve(kShapes.size());
    for (const char* shape : kShapes)
        seconds.push_back(secondsFor(shape));
    std::ranges::sort(seconds);
    fmt::print(R"({{"median_seconds": {}, "most_seconds": {}}})", seconds[seconds.size() / 2], seconds.back());
}

void measure(std::span<char*> arguments) {
    const Engine engine({.device = arguments[1]});
    if (arguments.size() == 2) {
        report([&](const std::string& shape) { return secondsToPicture(engine, shape); });
        return;
    }
    LiveView view(engine, {arguments[2]});
    report([&](const std::string& shape) { return secondsToFrame(view, shape); });
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the benchmark reports a failure.
    isograd::measure({argv, static_cast<size_t>(argc)});
}
