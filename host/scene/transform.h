#pragma once

#include "base/aabb.h"
#include "scene/scene.h"

#include <glm/mat3x3.hpp>

namespace isograd {

/// An object's placement as matrices. They serve traversal and editing; derivatives come from `Placement` in Slang.
struct Transform {
    glm::vec3 position{0};
    /// Its columns are the object's axes in the world.
    glm::mat3 rotation{1};
    glm::vec3 scale{1};

    static Transform of(const Scene& scene, const Object& object);

    glm::vec3 worldFromObject(glm::vec3 point) const { return position + rotation * (scale * point); }
    /// The least box of the world that holds a box of the object. Open sides stay open.
    Aabb worldFromObject(const Aabb& box) const;

    /// Whether it neither rotates nor stretches.
    bool isPlain() const { return rotation == glm::mat3(1) && scale == glm::vec3(scale.x); }
};

} // namespace isograd
