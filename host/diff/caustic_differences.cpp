#include "diff/caustic_differences.h"

#include "base/cancellation.h"
#include "diff/differences.h"
#include "render/renderer.h"

namespace isograd {

Image CausticDifferences::render(const View& view, SampleRange samples, RenderStatistics& statistics) {
    film_.reset(program_.context().device(), view.pixels(), program_.scene().render.transparent);
    view_ = view;
    // Later samples have smaller cells. A fit can average noise away, and would take blur for a wrong shape.
    constexpr uint32_t kSkippedSamples = 1024;
    samples_ = {samples.first + kSkippedSamples, samples.count};
    tracer_.restart(view, samples_.end());
    return trace(statistics);
}

Image CausticDifferences::trace(RenderStatistics& statistics) {
    for (uint32_t first = samples_.first; first < samples_.end();) {
        throwIfCancelled();
        const uint32_t end = std::min(PhotonMapper::runOf(first).end(), samples_.end());
        tracer_.add({first, end - first}, film_, statistics);
        first = end;
    }
    return downloadImage(film_.picture, view_.size);
}

const Value& CausticDifferences::valueAt(uint32_t word) {
    const Scene& scene = program_.scene();
    if (values_.empty()) {
        // A view's own camera is in no listing of the scene.
        values_ = scene.fit ? scene.fit->parameters : std::vector<Value>();
        std::ranges::copy(scene.valuesUnder(""), std::back_inserter(values_));
        for (size_t i = 0; scene.fit && i < scene.fit->views.size(); ++i)
            std::ranges::copy(scene.valuesOf(scene.fit->views[i].camera, "camera"), std::back_inserter(values_));
    }
    return *std::ranges::find_if(values_, [&](const Value& value) { return word - value.word < value.count; });
}

Image CausticDifferences::change(std::span<const Parameter> parameters, RenderStatistics& statistics) {
    const std::vector<float> unmoved = program_.scene().parameters;
    float step = kInfinity;
    for (const Parameter& words : parameters)
        step = std::min(step, differenceStepFor(program_, valueAt(words.front())));
    float down = step;
    float up = step;
    for (const Parameter& words : parameters) {
        const Interval limits = valueAt(words.front()).limits.value_or(Interval{-kInfinity, kInfinity});
        down = unmoved[words.front()] - step < limits.low ? 0 : down;
        up = unmoved[words.front()] + step > limits.high ? 0 : up;
    }

    const auto moveBy = [&](float offset) {
        for (const Parameter& words : parameters)
            for (const uint32_t word : words)
                program_.edit().parameters[word] = unmoved[word] + offset;
        program_.refresh();
    };
    // A step off a roughness of 0 hands a caustic over to the tape, which is no change of the picture.
    const size_t pairs = program_.photonRoutes().pairs();
    const auto traceAt = [&](float offset) {
        moveBy(offset);
        tracer_.restartWithSameAim();
        return program_.photonRoutes().pairs() == pairs ? std::optional(trace(statistics)) : std::nullopt;
    };
    std::optional<Image> before;
    std::optional<Image> after;
    try {
        before = traceAt(-down);
        after = traceAt(up);
    } catch (...) {
        moveBy(0);
        throw;
    }
    moveBy(0);

    Image change(static_cast<int>(view_.size.x), static_cast<int>(view_.size.y), glm::vec4(0));
    for (size_t i = 0; before && after && down + up > 0 && i < change.pixels().size(); ++i)
        change.pixels()[i] = (after->pixels()[i] - before->pixels()[i]) / (down + up);
    return change;
}

} // namespace isograd
