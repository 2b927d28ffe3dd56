#include "scene/transform.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {
namespace {

/// Exact at right angles, so that a turned wall or plane keeps a tight box.
glm::mat3 rotationAbout(int axis, float degrees) {
    const auto snapped = [](double value) { return static_cast<float>(std::abs(value) < 1e-12 ? 0 : value); };
    const double angle = glm::radians(static_cast<double>(degrees));
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    glm::mat3 rotation(1);
    rotation[from][from] = rotation[to][to] = snapped(std::cos(angle));
    rotation[from][to] = snapped(std::sin(angle));
    rotation[to][from] = -rotation[from][to];
    return rotation;
}

} // namespace

Transform Transform::of(const Scene& scene, const Object& object) {
    const glm::vec3 degrees = scene.getFloat3(object.placement, "rotation");
    return {scene.getFloat3(object.placement, "position"),
            rotationAbout(2, degrees.z) * rotationAbout(1, degrees.y) * rotationAbout(0, degrees.x),
            scene.getFloat3(object.placement, "scale")};
}

Aabb Transform::worldFromObject(const Aabb& box) const {
    if (box.isEmpty())
        return {};
    // A true infinity cannot be scaled down into a finite side.
    const auto reach = [](float factor, float side) {
        if (factor == 0)
            return 0.0F;
        return factor * (std::abs(side) >= kInfinity ? side * INFINITY : side);
    };
    Aabb world{position, position};
    for (int from = 0; from < 3; ++from) {
        for (int to = 0; to < 3; ++to) {
            const float factor = rotation[from][to] * scale[from];
            world.low[to] += std::min(reach(factor, box.low[from]), reach(factor, box.high[from]));
            world.high[to] += std::max(reach(factor, box.low[from]), reach(factor, box.high[from]));
        }
    }
    return {glm::max(world.low, -kInfinity), glm::min(world.high, kInfinity)};
}

} // namespace isograd
