#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace isograd {

/// Random numbers that are the same with every standard library, so that a report can be reproduced.
class SeededRandom {
public:
    explicit SeededRandom(uint64_t seed) : state_(seed) {}

    /// In [low, high). The generator is Knuth's linear congruential one from MMIX, of which the top bits are used.
    float uniform(float low = 0, float high = 1) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return low + (high - low) * std::ldexp(static_cast<float>(state_ >> 40), -24);
    }

    /// As many values in each decade.
    float logUniform(float low, float high) { return low * std::pow(high / low, uniform()); }

    /// In the cube from -1 to 1.
    glm::vec3 inCube() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }

    glm::vec3 direction() {
        const float y = uniform(-1, 1);
        const float angle = uniform(0, 2 * std::numbers::pi_v<float>);
        const float radius = std::sqrt(1 - y * y);
        return {radius * std::cos(angle), y, radius * std::sin(angle)};
    }

private:
    uint64_t state_;
};

/// The largest coordinate, in size. Rounding errors at a point grow with it.
inline float magnitude(glm::vec3 v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

inline bool allFinite(glm::vec3 v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

} // namespace isograd
