#pragma once

#include "geometry/mesh.h"
#include "mesh/grid.h"

namespace isograd {

/// Gives every vertex of a closed mesh the field's normal.
///
/// A vertex on a crease needs a normal for each side. The usual copies of it would tear the mesh open for programs that
/// go by indices. So here each side's copy moves a fiftieth of a cell into that side, and a strip of triangles joins it
/// to the crease: the shape stays the same, the mesh stays closed, and the crease is shaded sharply.
void addNormals(Mesh& mesh, GridField& field);

} // namespace isograd
