#pragma once

#include "geometry/mesh.h"

#include <optional>

namespace isograd {

/// A closed manifold mesh that knows the triangles at each vertex. Indices stay as they are until `finish`.
class EditableMesh {
public:
    explicit EditableMesh(Mesh& mesh);

    Mesh& mesh() const { return mesh_; }
    bool isRemoved(std::uint32_t triangle) const { return isRemoved_[triangle]; }
    /// The indices of those that are not.
    std::vector<std::uint32_t> remaining() const;

    /// Calls `visit` with the index of each triangle at a vertex.
    template <typename Visit>
    void forEachAt(std::uint32_t vertex, Visit visit) const {
        for (std::uint32_t corner = firstCorner_[vertex]; corner != kNone; corner = nextCorner_[corner])
            visit(corner / 3);
    }

    /// The same with each vertex that an edge leads to.
    template <typename Visit>
    void forEachNeighbor(std::uint32_t vertex, Visit visit) const {
        for (std::uint32_t corner = firstCorner_[vertex]; corner != kNone; corner = nextCorner_[corner])
            visit(mesh_.triangles[corner / 3][(corner + 1) % 3]);
    }

    /// The triangle that runs from one vertex to the other.
    std::optional<std::uint32_t> triangleAlong(std::uint32_t from, std::uint32_t to) const;
    /// Whether the mesh stays a manifold if the ends of an edge become one.
    bool canMerge(std::uint32_t a, std::uint32_t b) const;

    /// Also brings a removed triangle back.
    void set(std::uint32_t triangle, const Triangle& vertices);
    /// It keeps its vertices, to be brought back with.
    void remove(std::uint32_t triangle);

    /// Takes what has been removed out of the mesh. This is of no use afterwards.
    void finish();

private:
    static constexpr std::uint32_t kNone = ~0U;

    void link(std::uint32_t corner);
    void unlink(std::uint32_t corner);

    Mesh& mesh_;
    std::vector<bool> isRemoved_;
    /// A list for each vertex, of corners 3 * triangle + k.
    std::vector<std::uint32_t> firstCorner_;
    std::vector<std::uint32_t> nextCorner_;
};

inline bool holds(const Triangle& triangle, std::uint32_t vertex) {
    return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

inline Triangle replaced(Triangle triangle, std::uint32_t vertex, std::uint32_t with) {
    std::ranges::replace(triangle, vertex, with);
    return triangle;
}

} // namespace isograd
