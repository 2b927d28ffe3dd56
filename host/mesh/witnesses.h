#pragma once

#include "geometry/mesh.h"

#include <span>

namespace isograd {

/// A triangle as a merge would leave it.
struct ProposedTriangle {
    std::uint32_t index = 0;
    std::array<glm::vec3, 3> corners;
    std::array<glm::vec3, 3> colors;
};

/// The vertices of a mesh as it was, each kept with a triangle that still passes near it, in about its colour.
class Witnesses {
public:
    Witnesses(const Mesh& mesh, float tolerance, float cellSize);

    /// Moves those of the `old` triangles to the proposed ones, if all then have one. Otherwise nothing changes.
    bool tryToMove(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed);
    /// The same, whatever the distances.
    void move(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed);

private:
    static constexpr std::uint32_t kNone = ~0U;

    /// A proposed triangle's normal, and the gradients of its last two corners' weights.
    struct Frame {
        glm::vec3 normal;
        glm::vec3 second;
        glm::vec3 third;
    };

    bool assign(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed, bool mustFit);
    /// 1 at the limits of distance or colour. Unless `isThorough`, it is infinite beside the triangle.
    float misfit(std::uint32_t witness, const ProposedTriangle& triangle, const Frame& frame, bool isThorough) const;

    float tolerance_;
    float reach_;
    std::vector<glm::vec3> positions_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec3> colors_;
    /// A list for each triangle.
    std::vector<std::uint32_t> first_;
    std::vector<std::uint32_t> next_;

    // Kept only for their memory.
    std::vector<Frame> frames_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> moves_;
};

} // namespace isograd
