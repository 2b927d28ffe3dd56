#pragma once

#include "program/field_probe.h"

namespace isograd {

/// A shape that reaches this far from its origin counts as endless, unless it has `bounds` of its own.
constexpr float kSearchRadius = 1e6F;

inline Aabb searchedSpace() {
    return {glm::vec3(-kSearchRadius), glm::vec3(kSearchRadius)};
}

/// Whether a face is still about where `searchedSpace` has it.
inline bool isOpen(const Aabb& box) {
    return largest(glm::max(-box.low, box.high)) > 0.9F * kSearchRadius;
}

/// Moves the faces of each box in as far as its shape's field shows that nothing is cut off. A box that holds nothing
/// ends up empty. `isWary` is as in `FaceGrid`, and takes seven times as long.
void sweepBoxes(FieldProbe& probe, std::span<ShapeBox> boxes, bool isWary);

} // namespace isograd
