#pragma once

#include "base/aabb.h"
#include "program/tables.h"

#include <span>
#include <vector>

namespace isograd {

/// A hierarchy has one copy of its nodes for each octant of ray directions.
constexpr uint32_t kOctants = 8;

/// The bounding volume hierarchy over these boxes, whose leaves name them by index. Empty boxes are left out, and
/// endless ones stand in front of the tree. There are at most twice as many nodes in each copy as boxes.
std::vector<BvhNode> buildBvh(std::span<const Aabb> boxes);

} // namespace isograd
