#pragma once

#include "base/aabb.h"
#include "geometry/mesh.h"
#include "mesh/distance_field.h"

#include <functional>

namespace isograd {

/// Told roughly what share of the work is done.
using ContourProgress = std::function<void(double)>;

/// Gives the linear colours at points of the surface.
using Painter = std::function<std::vector<glm::vec3>(std::span<const glm::vec3>)>;

struct ContourOptions {
    Aabb bounds;          ///< The solid is cut off, and closed, at this box.
    double cellSize = 0;  ///< At least 1/8192 of the box's longest side.
    bool normals = false; ///< Whether to add vertex normals, for which creases are split; see normals.h.
    ContourProgress progress;
    double tolerance = 0; ///< How far simplifying may move the surface. At 0, each cell keeps its triangles.
    Painter paint;        ///< If the mesh is to have colours.
};

struct Contour {
    Mesh mesh;      ///< Empty if no grid point is inside the solid.
    int specks = 0; ///< Loose pieces of about a cell that were left out.
};

/// Meshes the surface of a field by manifold dual contouring. The mesh is closed, 2-manifold and oriented outwards, it
/// nowhere meets itself, and creases and corners stay sharp. Time and memory grow with the surface's area.
Contour contour(DistanceField& field, const ContourOptions& options);

/// The same quickly, for a look at its size: it may cut through itself.
Mesh roughContour(DistanceField& field, const Aabb& bounds, double cellSize);

} // namespace isograd
