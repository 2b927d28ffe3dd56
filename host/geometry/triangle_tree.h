#pragma once

#include "geometry/mesh.h"

#include <span>

namespace isograd {

using Corners = std::array<glm::vec3, 3>;

inline Aabb boxOf(const Corners& corners) {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
}

/// A bounding volume hierarchy over triangles, with four branches to a node, built by the surface area heuristic.
class TriangleTree {
public:
    static constexpr std::uint32_t kWidth = 4;
    static constexpr std::uint32_t kLeafSize = 3;
    /// In nodes. It bounds the stack of a traversal.
    static constexpr int kMaxDepth = 21;

    struct Branch {
        Aabb box;
        /// Its triangles, as places in `order()`. An unused branch has none.
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        /// 0 for a leaf.
        std::uint32_t node = 0;
    };
    using Node = std::array<Branch, kWidth>;

    TriangleTree(std::span<const glm::vec3> positions, std::span<const Triangle> triangles);

    /// The root comes first.
    const std::vector<Node>& nodes() const { return nodes_; }
    /// The triangles' indices, so that each branch has a run of them, and their corners in that order.
    const std::vector<std::uint32_t>& order() const { return order_; }
    const std::vector<Corners>& corners() const { return corners_; }

    /// Calls `visit` with the place in `order()` of each triangle whose box meets this one.
    template <typename Visit>
    void forEachIn(const Aabb& box, Visit&& visit, std::uint32_t node = 0) const {
        for (const Branch& branch : nodes_[node]) {
            if (!branch.box.meets(box))
                continue;
            if (branch.node != 0)
                forEachIn(box, visit, branch.node);
            for (std::uint32_t at = branch.first; branch.node == 0 && at < branch.first + branch.count; ++at)
                if (boxOf(corners_[at]).meets(box))
                    visit(at);
        }
    }

private:
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> order_;
    std::vector<Corners> corners_;
};

} // namespace isograd
