#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// The boundary of the solid that a mesh means, so that distances to it are that solid's. The mesh has normals, and has
/// been through `Topology::orient`. Winding numbers tell what is inside:
///
///   - Parts that are inside out are turned, unless they are cavities.
///   - A sheet, which holds nothing, becomes a thin plate.
///   - Holes are closed.
///   - Where parts overlap, what lies inside another is cut away.
///
/// A clean mesh comes back as it is.
Mesh solidOf(Mesh mesh);

} // namespace isograd
