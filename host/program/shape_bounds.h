#pragma once

#include "base/aabb.h"
#include "program/kernel.h"
#include "scene/scene.h"

#include <span>
#include <vector>

namespace isograd {

struct ShapeToBound {
    Record shape;
    /// The steepest that its field is said to get, or 0.
    float slope = 0;
    /// Whether to find out if it is round.
    bool isAreaLight = false;
    bool mayBeSteep = true;
    /// It comes from a shader, whose own march says how far its field can be trusted.
    bool isShader = false;
};

/// What is known of a shape's extent and its field, in its own space.
struct ShapeBounds {
    Aabb box;
    bool hasOwnBounds = false;
    bool hasClosedForm = false;
    /// It seems to fit the ball inside its box. This is a hint, not a promise.
    bool isRound = false;
    /// Divided by this, the field does not overstate distances within the box. It is the given slope, if there is one.
    float slope = 1;
    /// Its slope on most of the surface, where that is far less than the steepest; else the same.
    float usualSlope = 1;
    /// As in `FieldSurvey`.
    bool hasSkins = false;
};

/// Asks each shape what it knows of itself, and measures the rest. `kernel` is kernels.bounds, bound to the scene's
/// parameters.
std::vector<ShapeBounds> findShapeBounds(Device& device, Kernel& kernel, std::span<const ShapeToBound> shapes);

} // namespace isograd
