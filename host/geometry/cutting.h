#pragma once

#include "geometry/topology.h"
#include "geometry/triangle_tree.h"

namespace isograd {

/// A convex part of a triangle, with its corners in the triangle's order.
using Piece = std::vector<glm::dvec3>;

/// Cuts a triangle of a mesh along the lines where others meet it, so that each piece lies on one side of them all.
/// Gives nothing if none does, but for its neighbours. Points closer than `tolerance` count as one.
std::vector<Piece> cutAtCrossings(const Mesh& mesh, const Topology& topology, const TriangleTree& tree,
                                  std::uint32_t triangle, double tolerance);

} // namespace isograd
