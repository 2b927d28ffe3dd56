#include "mesh/contour.h"

#include "mesh/cleanup.h"
#include "mesh/normals.h"
#include "mesh/simplify.h"
#include "mesh/triangulation.h"
#include "mesh/untangle.h"

#include <cassert>

namespace isograd {
namespace {

Mesh dualContour(GridField& grid, const ContourProgress& progress) {
    GridSurface surface = findSurface(grid);
    progress(0.1);
    const std::vector<Crossing> crossings = findCrossings(grid, surface.edges);
    progress(0.2);
    const Patches patches = findPatches(grid, surface, crossings);
    surface = {};
    std::vector<Vertex> vertices = placeVertices(grid, patches, crossings);
    progress(0.3);
    unfoldQuads(patches, crossings, vertices);

    Mesh mesh{.triangles = triangulate(patches, crossings, vertices)};
    mesh.positions.reserve(vertices.size());
    for (const Vertex& vertex : vertices)
        mesh.positions.push_back(grid.toWorld(vertex.position));
    return mesh;
}

} // namespace

Contour contour(DistanceField& field, const ContourOptions& options) {
    assert(options.cellSize * 8192 >= largest(options.bounds.size()));
    GridField grid(field, options.bounds, options.cellSize);
    const ContourProgress progress = options.progress ? options.progress : [](double) {};
    Contour result{.mesh = dualContour(grid, progress)};
    result.specks = removeSpecks(result.mesh);
    Mesh& mesh = result.mesh;
    if (mesh.triangles.empty())
        return result;
    constexpr float kLeastGap = 1e-3F; // In cells.
    const float gap = std::max(kLeastGap * grid.cellSize(), grid.precision());
    separateVertices(mesh, gap);
    if (options.paint)
        mesh.colors = options.paint(mesh.positions);
    if (options.tolerance > 0) {
        untangle(mesh, grid.cellSize());
        progress(0.5);
        simplify(mesh, static_cast<float>(options.tolerance), grid.cellSize());
    }
    progress(0.9);
    untangleWholly(mesh, grid.cellSize());
    if (options.normals) {
        addNormals(mesh, grid);
        separateVertices(mesh, gap);
        untangleWholly(mesh, grid.cellSize());
    }
    progress(1);
    return result;
}

Mesh roughContour(DistanceField& field, const Aabb& bounds, double cellSize) {
    GridField grid(field, bounds, cellSize);
    Mesh mesh = dualContour(grid, [](double) {});
    removeSpecks(mesh);
    return mesh;
}

} // namespace isograd
