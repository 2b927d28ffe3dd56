#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// Merges the vertices of a closed manifold mesh for as long as it passes within `tolerance` of every vertex that it
/// had, in about the same colour. It keeps its topology and its creases, and gains no self-intersection.
void simplify(Mesh& mesh, float tolerance, float cellSize);

} // namespace isograd
