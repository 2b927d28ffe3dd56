#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// Removes the pieces that surround only a grid point or two, unless the mesh has nothing else. They break off tips and
/// edges that are thinner than a cell. Returns how many there were.
int removeSpecks(Mesh& mesh);

/// Moves vertices as little as it can, so that no two are closer than `gap`. A program that merges vertices by their
/// positions, as every reader of STL does, then finds the same manifold.
void separateVertices(Mesh& mesh, float gap);

} // namespace isograd
