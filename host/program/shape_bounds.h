#pragma once

#include "program/aabb.h"
#include "program/kernel.h"
#include "scene/layout.h"

#include <span>
#include <vector>

namespace isograd {

/// A shape that reaches this far from its origin counts as endless, unless it has `bounds` of its own.
constexpr float kSearchRadius = 1e6F;

struct ShapeToBound {
    Record shape;
    /// The steepest that its field gets.
    float slope = 1;
    /// Whether to find out if it is round.
    bool isLamp = false;
};

/// What is known of a shape's extent, in its own space.
struct ShapeBounds {
    Aabb box;
    bool hasOwnBounds = false;
    bool hasClosedForm = false;
    /// It seems to fit the ball inside its box. This is a hint, not a promise.
    bool isRound = false;
};

/// Asks each shape for its bounds, and finds them from the field where it has none. `kernel` is kernels.bounds, bound
/// to the scene's parameters.
std::vector<ShapeBounds> findShapeBounds(Device& device, Kernel kernel, std::span<const ShapeToBound> shapes);

} // namespace isograd
