#pragma once

#include "base/aabb.h"
#include "program/tables.h"

#include <span>
#include <vector>

namespace isograd {

/// A hierarchy has one copy of its nodes for each octant of ray directions.
constexpr uint32_t kOctants = 8;

/// The bounding volume hierarchy over these boxes, whose leaves name them by index. Empty boxes are left out, and
/// endless ones stand in front of the tree. Each copy has a node, even if that leads nowhere, and no more than one
/// besides twice as many as there are boxes.
std::vector<BvhNode> buildBvh(std::span<const Aabb> boxes);

} // namespace isograd
