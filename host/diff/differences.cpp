#include "diff/differences.h"

#include "isograd/error.h"
#include "render/renderer.h"
#include "scene/value_scale.h"

#include <fmt/format.h>

#include <algorithm>

namespace isograd {

float differenceStepFor(const Program& program, const Value& value) {
    // Texels are stored to 0.3%.
    if (value.field == &texelsField())
        return 0.05F;
    if (value.field->kind == FieldKind::Tensor)
        return 2e-3F * (value.field->tensor.holdsDistances ? program.typicalSize() : 1);
    return smallChange(program.scene(), value, program.typicalSize());
}

Image differenceImage(Program& program, const Value& value, float step, const View& view, SampleRange samples,
                      const std::function<void(double)>& progress) {
    const Scene unmoved = program.scene();
    const std::span<const float> numbers = unmoved.get(value);
    const std::vector<float> start = value.field->kind == FieldKind::Tensor
                                         ? program.tensors().download(unmoved.tensorIndex(value)).values
                                         : std::vector(numbers.begin(), numbers.end());
    const Interval limits = value.limits.value_or(Interval{-kInfinity, kInfinity});
    const auto [lowest, highest] = std::ranges::minmax(start);
    const float down = lowest - step >= limits.low ? step : 0;
    const float up = highest + step <= limits.high ? step : 0;
    if (lowest - down == lowest + up)
        throw InputError(fmt::format("{}: a step of {} cannot move it", value.path, step));

    program.edit().render.integrator = Integrator::Path;
    Renderer renderer(program);
    const auto moveBy = [&](float offset) {
        std::vector<float> moved = start;
        for (float& number : moved)
            number += offset;
        program.edit().set(value, moved);
        if (offset == 0)
            program.edit().tensors = unmoved.tensors;
        program.refresh();
    };
    const auto renderAt = [&](float offset, double doneBefore) {
        moveBy(offset);
        renderer.restart(view, samples);
        renderer.finish([&](uint32_t count) {
            if (progress)
                progress(doneBefore + 0.5 * count / samples.count);
            return true;
        });
        return renderer.download();
    };
    Image before;
    Image after;
    try {
        before = renderAt(-down, 0);
        after = renderAt(up, 0.5);
    } catch (...) {
        moveBy(0);
        throw;
    }
    moveBy(0);
    for (size_t i = 0; i < after.pixels().size(); ++i)
        after.pixels()[i] = {glm::vec3(after.pixels()[i] - before.pixels()[i]) / (down + up), 1};
    return after;
}

} // namespace isograd
