#pragma once

#include "base/aabb.h"
#include "geometry/mesh.h"
#include "mesh/distance_field.h"

#include <functional>

namespace isograd {

/// Told roughly what share of the work is done.
using ContourProgress = std::function<void(double)>;

struct ContourOptions {
    Aabb bounds;          ///< The solid is cut off, and closed, at this box.
    double cellSize = 0;  ///< At least 1/8192 of the box's longest side.
    bool normals = false; ///< Whether to add vertex normals, for which creases are split; see normals.h.
    ContourProgress progress;
};

struct Contour {
    Mesh mesh;      ///< Empty if no grid point is inside the solid.
    int specks = 0; ///< Loose pieces of about a cell that were left out.
};

/// Meshes the surface of a field by manifold dual contouring. The mesh is closed, 2-manifold and oriented outwards, no
/// two vertices share a position, and creases and corners stay sharp. Time and memory grow with the surface's area.
Contour contour(DistanceField& field, const ContourOptions& options);

} // namespace isograd
