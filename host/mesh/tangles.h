#pragma once

#include "geometry/triangle_tree.h"
#include "mesh/editable_mesh.h"

namespace isograd {

/// Finds a mesh's self-intersections.
class TangleFinder {
public:
    /// It sees later edits, but looks for triangles only where they are now.
    TangleFinder(const EditableMesh& mesh, float cellSize);

    /// The triangles that have no area, fold back onto a neighbour, or meet another anywhere but at shared vertices.
    std::vector<std::uint32_t> findAll() const;

    /// Those that were in a box.
    std::vector<std::uint32_t> near(const Aabb& box) const;
    bool isDegenerate(const Triangle& triangle) const;
    bool areTangled(const Triangle& a, const Triangle& b) const;

private:
    const Mesh& mesh_;
    double cellSize_;
    std::vector<std::uint32_t> triangles_;
    TriangleTree tree_;
};

} // namespace isograd
