#include "optimize/numbers.h"

#include "scene/value_scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// A step goes at most this share of the way to a limit, where a radius or a roughness would lose its derivative.
constexpr double kApproach = 0.8;

} // namespace

std::vector<FitNumber> fitNumbersOf(const Scene& scene) {
    std::vector<FitNumber> numbers;
    for (const Value& whole : scene.fit->parameters) {
        const uint32_t components = whole.field->components;
        for (uint32_t i = 0; whole.field->kind == FieldKind::Float && i < whole.count; ++i) {
            Value one = whole;
            one.word += i;
            one.count = 1;
            if (whole.count > components)
                one.path += fmt::format(".{}", i / components);
            if (whole.count > 1 && components > 1)
                one.path += fmt::format(".{}", (whole.isColor ? "rgba" : "xyzw")[i % components]);
            numbers.push_back({one});
        }
    }
    return numbers;
}

Vector naturalSizes(const Program& program, const std::vector<FitNumber>& numbers) {
    const Aabb bounds = program.bounds();
    const SceneExtent extent{bounds.isBounded() ? bounds.center() : glm::vec3(0), program.typicalSize()};
    Vector sizes;
    for (const FitNumber& number : numbers)
        sizes.push_back(largeChange(program.scene(), number.value, extent));
    return sizes;
}

std::vector<bool> findInfluential(const QuadraticModel& model, const Vector& sizes) {
    // The loss that a change of the natural size would cause, if it were linear. Rounding gives about a hundredth of
    // this.
    constexpr double kFaint = 1e-6;
    std::vector<bool> isInfluential;
    for (size_t i = 0; i < sizes.size(); ++i) {
        const double signal = model.curvature[i][i];
        const double noise = model.noise[i][i];
        isInfluential.push_back(signal > noise || (signal + noise) * sizes[i] * sizes[i] > kFaint);
    }
    return isInfluential;
}

std::vector<float> valuesOffLimit(const Scene& scene, const FitNumber& number) {
    const Value& value = number.value;
    if (!value.limits || number.isLocked)
        return {};
    const Interval valid = *value.limits;
    const Interval usual = value.range.value_or(valid);
    const float span = usual.high - usual.low < kOpenEnd ? std::min(usual.high - usual.low, valid.high - valid.low) : 1;
    const float now = scene.get(value).front();
    const bool isLow = now - valid.low < valid.high - now;
    if (std::min(now - valid.low, valid.high - now) > span / 10)
        return {};
    std::vector<float> values;
    for (const float share : {0.5F, 0.2F, 0.07F})
        values.push_back(isLow ? valid.low + share * span : valid.high - share * span);
    return values;
}

StepLimits stepLimits(const Program& program, const std::vector<FitNumber>& numbers, const QuadraticModel& model,
                      double loss) {
    const Vector sizes = naturalSizes(program, numbers);
    const std::vector<bool> isInfluential = findInfluential(model, sizes);
    StepLimits limits;
    for (size_t i = 0; i < numbers.size(); ++i) {
        const Value& value = numbers[i].value;
        const double now = program.scene().get(value).front();
        Interval valid = value.limits.value_or(Interval{-kInfinity, kInfinity});
        if (value.isNeverZero)
            (now > 0 ? valid.low : valid.high) = 0;
        const double reach = numbers[i].isLocked || !isInfluential[i] ? 0 : sizes[i];
        limits.down.push_back(-std::clamp(kApproach * (now - valid.low), 0.0, reach));
        limits.up.push_back(std::clamp(kApproach * (valid.high - now), 0.0, reach));
        // An object in the wrong place should sooner move than shrink.
        const bool isPlace = isObjectPosition(program.scene(), value);
        limits.stiffness.push_back(isPlace ? 0 : std::max(loss, 0.0) / (sizes[i] * sizes[i]));
    }
    return limits;
}

} // namespace isograd
