#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// Undoes the self-intersections of a closed manifold mesh, each by the flip, merge or move that changes its shape
/// least. Nearly all go at once. Returns whether it found any, so only `false` says that there are none.
bool untangle(Mesh& mesh, float cellSize, std::uint32_t attempt = 0);

/// Until there are none. Throws an InputError if that cannot be reached.
void untangleWholly(Mesh& mesh, float cellSize);

} // namespace isograd
