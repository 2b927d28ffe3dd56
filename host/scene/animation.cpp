#include "scene/animation.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace isograd {
namespace {

/// The speed at a key of a cubic that never overshoots, so that a value stays within its limits: the harmonic mean of
/// the speeds on both sides (Fritsch and Butland 1984), and 0 at the ends and where the value turns.
double speedAt(const Keys& keys, size_t key, size_t component) {
    if (key == 0 || key + 1 == keys.times.size())
        return 0;
    const auto speedAfter = [&](size_t from) {
        return (double{keys.values[from + 1][component]} - keys.values[from][component]) /
               (double{keys.times[from + 1]} - keys.times[from]);
    };
    const double before = speedAfter(key - 1);
    const double after = speedAfter(key);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

} // namespace

std::vector<float> Keys::at(float time) const {
    const auto next = static_cast<size_t>(std::ranges::upper_bound(times, time) - times.begin());
    if (next == 0)
        return values.front();
    if (next == times.size() || interpolation == Interpolation::Step)
        return values[next - 1];

    const double span = double{times[next]} - times[next - 1];
    const double t = (double{time} - times[next - 1]) / span;
    std::vector<float> result = values[next];
    for (size_t i = 0; i < result.size(); ++i) {
        const double from = values[next - 1][i];
        const double to = values[next][i];
        double value = std::lerp(from, to, t);
        if (interpolation == Interpolation::Smooth)
            value = std::lerp(from, to, t * t * (3 - 2 * t)) +
                    span * t * (1 - t) * ((1 - t) * speedAt(*this, next - 1, i) - t * speedAt(*this, next, i));
        result[i] = static_cast<float>(std::clamp(value, std::min(from, to), std::max(from, to)));
    }
    return result;
}

std::vector<float> Orbit::at(float time) const {
    const double angle = 2 * std::numbers::pi * std::fmod(double{time} / period, 1);
    const glm::dvec3 up = glm::normalize(glm::dvec3(axis));
    const glm::dvec3 offset = glm::dvec3(start) - glm::dvec3(center);
    const glm::dvec3 radial = offset - up * glm::dot(up, offset);
    const glm::vec3 point =
        glm::dvec3(start) + radial * (std::cos(angle) - 1) + glm::cross(up, radial) * std::sin(angle);
    return {point.x, point.y, point.z};
}

std::vector<float> Clock::at(float time) const {
    std::vector<float> numbers = start;
    numbers.back() += rate * time;
    return numbers;
}

uint32_t Animation::frameCount() const {
    return static_cast<uint32_t>(std::max(1.0, std::round(double{duration} * fps)));
}

} // namespace isograd
