#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// Undoes the self-intersections of a closed manifold mesh, each by the flip, merge or move that changes its shape
/// least. Returns points near those that it could not undo, or that are too dense to try. Its moves may, rarely, cause
/// new ones.
std::vector<glm::vec3> untangle(Mesh& mesh, float cellSize);

/// Until there are none. Throws an InputError if that cannot be reached.
void untangleWholly(Mesh& mesh, float cellSize);

} // namespace isograd
