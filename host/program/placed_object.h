#pragma once

#include "program/shape_bounds.h"
#include "scene/transform.h"

namespace isograd {

/// Where one of the scene's objects is, at the scene's current numbers.
struct PlacedObject {
    Transform transform;
    ShapeBounds shape;
    Aabb worldBox;
};

} // namespace isograd
