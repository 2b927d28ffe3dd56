// Times a reverse pass against a plain render of the same samples, for benchmark.py: reverse_cost SAMPLES DEVICE

#include "diff/differentiator.h"
#include "io/load.h"
#include "render/renderer.h"

#include <fmt/core.h>

#include <cmath>

namespace isograd {
namespace {

constexpr int kObjects = 20;

/// Marched shapes in a ring, under a sun and a sky. Each has ten parameters.
std::string ringScene() {
    std::string text = R"(
        render = { size = [512, 384], integrator = "path", bounces = 3 }
        camera = { position = [0, 4, 6], target = [0, 0, 0.3], fov = 36 }
        environment = { type = "UniformSky", color = 0.3 }
        lights.sun = { type = "SunLight", direction = [0.5, 1, 0.6], irradiance = 2 }
        objects.floor.shape = { type = "Plane" })";
    for (int i = 0; i < kObjects; ++i) {
        const double reach = 0.55 * std::sqrt(i + 0.5);
        text += fmt::format(R"(
            [objects.o{}]
            position = [{}, 0.2, {}]
            material = {{ type = "Diffuse", color = [0.7, 0.4, 0.2] }}
            [objects.o{}.shape]
            type = "SmoothUnion"
            a = {{ type = "Box", size = [0.6, 0.3, 0.4] }}
            b = {{ type = "Sphere", radius = 0.25 }})",
                            i, reach * std::cos(2.4 * i), reach * std::sin(2.4 * i), i);
    }
    return text;
}

std::string measure(Context& context, int objects, uint32_t samples) {
    Program program(context, loadScene(context.compiler(), {"ring.toml", ringScene()}));
    const GradientRequest request{View::of(program), {0, samples}};
    std::vector<Value> values;
    for (int i = 0; i < objects; ++i) {
        for (const char* field : {"position", "material.color", "shape.a.size", "shape.b.radius"})
            values.push_back(program.scene().find(fmt::format("objects.o{}.{}", i, field)));
    }
    const std::vector<Parameter> parameters = parametersOf(program.scene(), values);
    const Image weights(static_cast<int>(request.view.size.x), static_cast<int>(request.view.size.y), glm::vec4(1));

    // The last of several runs counts: earlier ones compile, and learn their pace.
    constexpr int kRuns = 3;
    Renderer renderer(program);
    for (int run = 0; run < kRuns; ++run) {
        renderer.restart(request.view, request.samples);
        renderer.finish();
    }
    Differentiator differentiator(program, parameters);
    double before = 0;
    for (int run = 0; run < kRuns; ++run) {
        before = differentiator.statistics().deviceSeconds;
        differentiator.reverse(request, weights);
    }
    return fmt::format(R"({{"parameters": {}, "render": {}, "reverse": {}}})", parameters.size(),
                       renderer.statistics().deviceSeconds, differentiator.statistics().deviceSeconds - before);
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv, argv + argc);
    const auto samples = static_cast<uint32_t>(std::stoul(arguments.at(1)));
    isograd::Context context({.selector = arguments.at(2)});
    const std::string few = isograd::measure(context, 1, samples);
    fmt::print("{{\"rows\": [{}, {}]}}\n", few, isograd::measure(context, isograd::kObjects, samples));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
