#pragma once

#include "geometry/mesh.h"
#include "geometry/topology.h"

#include <glm/geometric.hpp>

namespace isograd::test {

/// Each face is a grid of `cells` by `cells` squares. The faces come in the order -x, +x, -y, +y, -z, +z.
inline Mesh boxMesh(glm::vec3 low, glm::vec3 high, int cells = 1) {
    Mesh mesh;
    for (int face = 0; face < 6; ++face) {
        const auto corner = [&](int u, int v) {
            glm::vec3 share;
            share[face / 2] = static_cast<float>(face % 2);
            share[(face / 2 + 2 - face % 2) % 3] = static_cast<float>(u) / static_cast<float>(cells);
            share[(face / 2 + 1 + face % 2) % 3] = static_cast<float>(v) / static_cast<float>(cells);
            mesh.positions.push_back(glm::mix(low, high, share));
            return static_cast<uint32_t>(mesh.positions.size() - 1);
        };
        for (int u = 0; u < cells; ++u) {
            for (int v = 0; v < cells; ++v) {
                mesh.triangles.push_back({corner(u, v), corner(u + 1, v), corner(u + 1, v + 1)});
                mesh.triangles.push_back({corner(u, v), corner(u + 1, v + 1), corner(u, v + 1)});
            }
        }
    }
    mergeEqualVertices(mesh);
    return mesh;
}

/// From -1 to 1.
inline Mesh cubeMesh(int cells = 1) {
    return boxMesh(glm::vec3(-1), glm::vec3(1), cells);
}

/// Of radius 1, with 12 cells^2 triangles.
inline Mesh ballMesh(int cells) {
    Mesh mesh = cubeMesh(cells);
    for (glm::vec3& position : mesh.positions)
        position = glm::normalize(position);
    return mesh;
}

inline Mesh joined(Mesh mesh, const Mesh& other) {
    mesh.append(other);
    return mesh;
}

/// With every `step`th triangle turned over.
inline Mesh flipped(Mesh mesh, size_t step = 1) {
    for (size_t i = 0; i < mesh.triangles.size(); i += step)
        std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
    return mesh;
}

/// Without the triangles whose centres pass a test.
template <typename Test>
Mesh without(Mesh mesh, Test test) {
    std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return test(mesh.centroid(triangle)); });
    return mesh;
}

} // namespace isograd::test
