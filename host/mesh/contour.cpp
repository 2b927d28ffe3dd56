#include "mesh/contour.h"

#include "mesh/cleanup.h"
#include "mesh/normals.h"
#include "mesh/simplify.h"
#include "mesh/triangulation.h"
#include "mesh/untangle.h"

#include <cassert>

namespace isograd {
namespace {

/// Between any two vertices.
float leastGapOf(const GridField& grid) {
    return std::max(1e-3F * grid.cellSize(), grid.precision());
}

/// A vertex for each patch, before they are joined.
class DualContour {
public:
    DualContour(GridField& grid, const ContourProgress& progress) : grid_(grid) {
        GridSurface surface = findSurface(grid);
        progress(0.1);
        crossings_ = findCrossings(grid, surface.edges);
        progress(0.2);
        patches_ = findPatches(grid, surface, crossings_);
        surface = {};
        vertices_ = placeVertices(grid, patches_, crossings_);
        progress(0.3);
        unfoldQuads(patches_, crossings_, vertices_);
    }

    Contour joined() const {
        Contour result{.mesh = {.triangles = triangulate(patches_, crossings_, vertices_)}};
        result.mesh.positions.reserve(vertices_.size());
        for (const Vertex& vertex : vertices_)
            result.mesh.positions.push_back(grid_.toWorld(vertex.position));
        result.specks = removeSpecks(result.mesh);
        return result;
    }

    /// With few self-intersections or none.
    Contour untangled() {
        constexpr int kMostTamings = 3;
        for (int round = 0;; ++round) {
            Contour result = joined();
            separateVertices(result.mesh, leastGapOf(grid_));
            std::vector<glm::vec3> knots = untangle(result.mesh, grid_.cellSize());
            for (glm::vec3& knot : knots)
                knot = grid_.fromWorld(knot);
            if (round == kMostTamings || !tameVertices(knots, patches_, crossings_, vertices_))
                return result;
        }
    }

private:
    const GridField& grid_;
    std::vector<Crossing> crossings_;
    Patches patches_;
    std::vector<Vertex> vertices_;
};

} // namespace

Contour contour(DistanceField& field, const ContourOptions& options) {
    assert(options.cellSize * 8192 >= largest(options.bounds.size()));
    GridField grid(field, options.bounds, options.cellSize);
    const ContourProgress progress = options.progress ? options.progress : [](double) {};
    Contour result = DualContour(grid, progress).untangled();
    Mesh& mesh = result.mesh;
    if (mesh.triangles.empty())
        return result;
    if (options.paint)
        mesh.colors = options.paint(mesh.positions);
    progress(0.5);
    if (options.tolerance > 0)
        simplify(mesh, static_cast<float>(options.tolerance), grid.cellSize());
    progress(0.9);
    untangleWholly(mesh, grid.cellSize());
    if (options.normals) {
        addNormals(mesh, grid);
        separateVertices(mesh, leastGapOf(grid));
        untangleWholly(mesh, grid.cellSize());
    }
    progress(1);
    return result;
}

Mesh roughContour(DistanceField& field, const Aabb& bounds, double cellSize) {
    GridField grid(field, bounds, cellSize);
    return DualContour(grid, [](double) {}).joined().mesh;
}

} // namespace isograd
