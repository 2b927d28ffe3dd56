#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>

namespace isograd {

/// Stands for "no end", as in isograd/math.slang.
constexpr float kInfinity = 1e30F;

inline float largest(glm::vec3 v) {
    return std::max({v.x, v.y, v.z});
}

inline float smallest(glm::vec3 v) {
    return std::min({v.x, v.y, v.z});
}

/// An axis-aligned box, empty by default. A side at plus or minus kInfinity is open.
struct Aabb {
    glm::vec3 low{kInfinity};
    glm::vec3 high{-kInfinity};

    static Aabb everything() { return {glm::vec3(-kInfinity), glm::vec3(kInfinity)}; }

    bool isEmpty() const { return !glm::all(glm::lessThanEqual(low, high)); }
    bool isEndless() const { return !isEmpty() && largest(glm::max(-low, high)) >= kInfinity; }
    bool isBounded() const { return !isEmpty() && !isEndless(); }

    bool holds(glm::vec3 p) const { return glm::all(glm::lessThanEqual(low, p) && glm::lessThanEqual(p, high)); }
    bool holds(const Aabb& other) const { return other.isEmpty() || (holds(other.low) && holds(other.high)); }
    bool meets(const Aabb& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
               low.z <= other.high.z && other.low.z <= high.z;
    }

    glm::vec3 center() const { return 0.5F * (low + high); }
    glm::vec3 size() const { return high - low; }
    float area() const { return 2 * (size().x * size().y + size().y * size().z + size().z * size().x); }

    Aabb grown(float margin) const { return {low - margin, high + margin}; }
    Aabb merged(const Aabb& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
};

} // namespace isograd
