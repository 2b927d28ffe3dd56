#pragma once

#include "geometry/triangle_tree.h"

namespace isograd {

/// The triangles of a branch, as they look from afar: a disc with a thickness.
struct Cluster {
    glm::vec3 center{};
    float radius = 0;
    /// The direction and length of the sum of their area vectors.
    glm::vec3 normal{0, 1, 0};
    float area = 0;
    /// The farthest that they reach along the normal, to either side.
    float height = 0;
};

/// The generalized winding number of triangles: 1 inside a closed mesh and 0 outside, and smooth across its holes
/// (Barill, Dickson, Schmidt, Levin and Jacobson, "Fast Winding Numbers for Soups and Clouds", 2018).
class WindingField {
public:
    explicit WindingField(const Mesh& mesh);

    /// Right to a few hundredths.
    double at(glm::dvec3 p) const;

    const TriangleTree& tree() const { return tree_; }
    const Cluster& cluster(std::size_t node, std::size_t branch) const {
        return clusters_[node * TriangleTree::kWidth + branch];
    }

private:
    double solidAngle(glm::dvec3 p, std::uint32_t node) const;

    TriangleTree tree_;
    std::vector<Cluster> clusters_;
};

} // namespace isograd
