#pragma once

#include "scene/aabb.h"

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace isograd {

/// Indices of vertices, counter-clockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals; ///< One for each position, or none at all.
    std::vector<Triangle> triangles;
    std::vector<glm::vec3> colors = {}; ///< Linear, from 0 to 1. One for each position, or none at all.

    /// Points outwards, and is as long as the triangle's area.
    glm::dvec3 areaVector(const Triangle& triangle) const;

    /// The triangle's unit normal; +y if it has no area.
    glm::vec3 faceNormal(const Triangle& triangle) const;

    Aabb bounds() const;
    double area() const;

    /// The volume that a closed mesh holds.
    double volume() const;
};

} // namespace isograd
