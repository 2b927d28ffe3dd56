#pragma once

#include "scene/settings.h"

namespace isograd {

/// What a fit knows of a mesh or a point cloud. The same target always gives the same points.
struct TargetPoints {
    Aabb box;
    /// Spread evenly over it.
    std::vector<glm::vec3> onSurface;
    /// Only for a mesh that holds a solid: points in and around it, with about their signed distances in w.
    std::vector<glm::vec4> around;
};

/// Throws an InputError if it cannot be read, or has no size.
TargetPoints sampleTarget(const FitSurface& target);

} // namespace isograd
