// Times the first picture of shapes that no run has combined before, for benchmark.py: new_combination DEVICE

#include "base/stopwatch.h"
#include "isograd/isograd.h"

#include <fmt/core.h>

#include <algorithm>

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

void measure(const std::string& device) {
    const Engine engine({.device = device});
    secondsToPicture(engine, "{ type = 'Sphere' }");
    std::vector<double> seconds;
    seconds.reserve(kShapes.size());
    for (const char* shape : kShapes)
        seconds.push_back(secondsToPicture(engine, shape));
    std::ranges::sort(seconds);
    fmt::print(R"({{"median_seconds": {}, "most_seconds": {}}})", seconds[seconds.size() / 2], seconds.back());
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the benchmark reports a failure.
    isograd::measure(std::span(argv, static_cast<size_t>(argc))[1]);
}
