// Times the viewer's denoised frames while the animation plays, and holds the last against raw pictures of that moment,
// for benchmark.py: moving_picture SCENE WIDTH HEIGHT DEVICE [PICTURE]

#include "base/stopwatch.h"
#include "isograd/isograd.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

constexpr int kFrames = 120;
constexpr float kFramesPerSecond = 60;
constexpr uint32_t kRawSamples = 16;
constexpr uint32_t kReferenceSamples = 2048;

double errorOf(const Pixels& picture, const Pixels& reference) {
    double sum = 0;
    for (size_t i = 0; i < reference.values.size(); ++i)
        sum += std::pow(picture.values.at(i) - reference.values[i], 2);
    return std::sqrt(sum / static_cast<double>(reference.values.size()));
}

Pixels settled(LiveView& view, const ViewSettings& settings, ViewFrame frame, uint32_t samples) {
    frame.mostSamples = samples;
    do {
        view.poll();
        if (!view.problem().empty())
            throw InputError(view.problem());
    } while (view.draw(settings, frame) || view.busySeconds() || !view.picture().isCurrent);
    return view.download();
}

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void measure(std::span<char*> arguments) {
    const Engine engine({.device = arguments[4]});
    LiveView view(engine, {arguments[1]});
    const ViewFrame frame{.size = {std::stoi(arguments[2]), std::stoi(arguments[3])}};
    ViewSettings settings{.integrator = Integrator::Path, .denoises = true};
    // This also brings a card's clock up.
    settled(view, settings, frame, 512);
    std::vector<double> deviceSeconds;
    std::vector<double> clockSeconds;
    for (int i = 1; i <= kFrames; ++i) {
        settings.time = static_cast<float>(i) / kFramesPerSecond;
        const Stopwatch stopwatch;
        view.draw(settings, frame);
        clockSeconds.push_back(stopwatch.seconds());
        deviceSeconds.push_back(view.picture().statistics.deviceSeconds);
    }
    if (!view.picture().isSharp || view.picture().samples != 1)
        throw InputError("the device cannot keep up at this size");
    const Pixels moving = view.download();
    if (arguments.size() > 5)
        writePixels(arguments[5], moving);
    settings.denoises = false;
    settings.time = std::nextafter(settings.time, 0.0F);
    settings.samplesPerFrame = kRawSamples;
    const Pixels raw = settled(view, settings, frame, kRawSamples);
    const Pixels reference = settled(view, settings, frame, kReferenceSamples);
    fmt::print(R"({{"device_seconds": {}, "clock_seconds": {}, "error": {}, "raw_error": {}}})",
               medianOf(deviceSeconds), medianOf(clockSeconds), errorOf(moving, reference), errorOf(raw, reference));
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the benchmark reports a failure.
    isograd::measure({argv, static_cast<size_t>(argc)});
}
