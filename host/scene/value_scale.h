#pragma once

// What counts as a large or a small change of a value. It follows from the value's type and attributes.

#include "scene/scene.h"

namespace isograd {

/// Where a scene's objects are, and how large.
struct SceneExtent {
    glm::vec3 middle{0};
    float typicalSize = 1;
};

/// Whether the value says where a whole object stands.
bool isObjectPosition(const Scene& scene, const Value& value);

/// A change that would count as large, for one number of the scene's `fit.parameters`.
double largeChange(const Scene& scene, const Value& value, const SceneExtent& extent);

/// A change that is small for the value, but large enough to move edges past samples.
float smallChange(const Scene& scene, const Value& value, float typicalSize);

} // namespace isograd
