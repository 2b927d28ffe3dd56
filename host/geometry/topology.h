#pragma once

#include "geometry/mesh.h"

#include <span>

namespace isograd {

/// Makes one of vertices that agree in all their attributes.
void mergeEqualVertices(Mesh& mesh);

/// Indices of triangles that hang together.
using Shell = std::vector<std::uint32_t>;

/// Which triangles of a mesh meet. Vertices at one position count as one, since files split them at seams.
class Topology {
public:
    /// In place of a neighbour: no other triangle has the edge, or several do.
    static constexpr std::uint32_t kOpen = ~0U;
    static constexpr std::uint32_t kShared = ~0U - 1;

    explicit Topology(const Mesh& mesh);

    /// The first vertex at the position of this one.
    std::uint32_t placeOf(std::uint32_t vertex) const { return places_[vertex]; }
    Triangle placesOf(const Triangle& triangle) const {
        return {places_[triangle[0]], places_[triangle[1]], places_[triangle[2]]};
    }

    /// Across the edge from each corner to the next.
    const std::array<std::uint32_t, 3>& neighborsOf(std::uint32_t triangle) const { return neighbors_[triangle]; }
    bool isOpenAt(std::uint32_t triangle) const { return std::ranges::count(neighbors_[triangle], kOpen) > 0; }
    bool isClosed() const;

    /// Those that `isCut` marks are in none, and join none.
    std::vector<Shell> shells(std::vector<bool> isCut = {}) const;

    /// Turns triangles over until each shell faces one way: that of most of its area. A closed mesh then faces out.
    void orient(Mesh& mesh);
    void flip(Mesh& mesh, std::uint32_t triangle);

    /// The rims of holes, each in the order that a polygon which closes it must have.
    std::vector<std::vector<std::uint32_t>> rims(const Mesh& mesh) const;

    /// For each vertex, the mean of the normals of the faces at its position, weighted by their angles there.
    std::vector<glm::vec3> smoothNormals(const Mesh& mesh) const;

private:
    /// Whether the neighbour across an edge runs along it the other way, as it should.
    bool agreesAcross(const Mesh& mesh, std::uint32_t triangle, int edge) const;

    std::vector<std::uint32_t> places_;
    std::vector<std::array<std::uint32_t, 3>> neighbors_;
};

} // namespace isograd
