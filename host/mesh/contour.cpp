#include "mesh/contour.h"

#include "mesh/cleanup.h"
#include "mesh/normals.h"
#include "mesh/triangulation.h"

#include <cassert>

namespace isograd {
namespace {

/// The mesh in the grid's own units.
Mesh dualContour(GridField& grid, const ContourProgress& progress) {
    GridSurface surface = findSurface(grid);
    progress(0.25);
    const std::vector<Crossing> crossings = findCrossings(grid, surface.edges);
    progress(0.5);
    const Patches patches = findPatches(grid, surface, crossings);
    surface = {};
    std::vector<Vertex> vertices = placeVertices(grid, patches, crossings);
    progress(0.75);
    unfoldQuads(patches, crossings, vertices);

    Mesh mesh{.triangles = triangulate(patches, crossings, vertices)};
    mesh.positions.reserve(vertices.size());
    for (const Vertex& vertex : vertices)
        mesh.positions.push_back(vertex.position);
    return mesh;
}

} // namespace

Contour contour(DistanceField& field, const ContourOptions& options) {
    assert(options.cellSize * 8192 >= largest(options.bounds.size()));
    GridField grid(field, options.bounds, options.cellSize);
    const ContourProgress progress = options.progress ? options.progress : [](double) {};
    Contour result{.mesh = dualContour(grid, progress)};
    result.specks = removeSpecks(result.mesh);
    if (options.normals)
        addNormals(result.mesh, grid);

    for (glm::vec3& position : result.mesh.positions)
        position = grid.toWorld(position);
    constexpr float kLeastGap = 1e-3F; // In cells.
    separateVertices(result.mesh, std::max(kLeastGap * grid.cellSize(), grid.precision()));
    progress(1);
    return result;
}

} // namespace isograd
