#include "mesh/editable_mesh.h"

namespace isograd {

EditableMesh::EditableMesh(Mesh& mesh)
    : mesh_(mesh), isRemoved_(mesh.triangles.size()), firstCorner_(mesh.positions.size(), kNone),
      nextCorner_(3 * mesh.triangles.size()) {
    for (std::uint32_t corner = 0; corner < nextCorner_.size(); ++corner)
        link(corner);
}

std::vector<std::uint32_t> EditableMesh::remaining() const {
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t triangle = 0; triangle < isRemoved_.size(); ++triangle)
        if (!isRemoved_[triangle])
            triangles.push_back(triangle);
    return triangles;
}

std::optional<std::uint32_t> EditableMesh::triangleAlong(std::uint32_t from, std::uint32_t to) const {
    for (std::uint32_t corner = firstCorner_[from]; corner != kNone; corner = nextCorner_[corner])
        if (mesh_.triangles[corner / 3][(corner + 1) % 3] == to)
            return corner / 3;
    return std::nullopt;
}

bool EditableMesh::canMerge(std::uint32_t a, std::uint32_t b) const {
    int shared = 0;
    int all = 0;
    forEachNeighbor(a, [&](std::uint32_t neighbor) {
        shared += triangleAlong(neighbor, b) ? 1 : 0;
        ++all;
    });
    forEachNeighbor(b, [&](std::uint32_t /*neighbor*/) { ++all; });
    // The ends of a tetrahedron's edge have six between them.
    return shared == 2 && all > 6;
}

void EditableMesh::set(std::uint32_t triangle, const Triangle& vertices) {
    for (std::uint32_t k = 0; k < 3; ++k) {
        if (!isRemoved_[triangle] && mesh_.triangles[triangle][k] == vertices[k])
            continue;
        if (!isRemoved_[triangle])
            unlink(3 * triangle + k);
        mesh_.triangles[triangle][k] = vertices[k];
        link(3 * triangle + k);
    }
    isRemoved_[triangle] = false;
}

void EditableMesh::remove(std::uint32_t triangle) {
    for (std::uint32_t k = 0; k < 3; ++k)
        unlink(3 * triangle + k);
    isRemoved_[triangle] = true;
}

void EditableMesh::finish() {
    std::erase_if(mesh_.triangles,
                  [&](const Triangle& triangle) { return isRemoved_[&triangle - mesh_.triangles.data()]; });
    mesh_.dropUnusedVertices();
}

void EditableMesh::link(std::uint32_t corner) {
    std::uint32_t& first = firstCorner_[mesh_.triangles[corner / 3][corner % 3]];
    nextCorner_[corner] = first;
    first = corner;
}

void EditableMesh::unlink(std::uint32_t corner) {
    std::uint32_t* place = &firstCorner_[mesh_.triangles[corner / 3][corner % 3]];
    while (*place != corner)
        place = &nextCorner_[*place];
    *place = nextCorner_[corner];
}

} // namespace isograd
