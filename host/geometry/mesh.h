#pragma once

#include "base/aabb.h"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace isograd {

/// The most of a mesh that is read or given.
inline constexpr std::size_t kMaxMeshTriangles = std::size_t{1} << 24;
inline constexpr std::size_t kMaxMeshVertices = 3 * kMaxMeshTriangles;
/// Products of three coordinates must fit a float.
inline constexpr float kMaxMeshCoordinate = 1e12F;

/// Indices of vertices, counter-clockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// With no triangles it is a point cloud. Each attribute has an entry for each position, or none at all.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<Triangle> triangles;
    /// Linear, from 0 to 1.
    std::vector<glm::vec3> colors = {};
    /// From a picture's lower left corner to (1, 1) at its upper right.
    std::vector<glm::vec2> coordinates = {};

    /// Points outwards, and is as long as the triangle's area.
    glm::dvec3 areaVector(const Triangle& triangle) const;

    /// The triangle's unit normal; +y if it has no area.
    glm::vec3 faceNormal(const Triangle& triangle) const;

    glm::dvec3 centroid(const Triangle& triangle) const;

    Aabb bounds() const;
    double area() const;

    /// The volume that a closed mesh holds.
    double volume() const;

    /// Adds a vertex whose attributes are a weighted mean of a triangle's, and returns its index.
    std::uint32_t addVertex(glm::vec3 position, const Triangle& from, glm::vec3 weights = {1, 0, 0});
    /// Where only one of the two has an attribute, the other's vertices get white, or zeros.
    void append(const Mesh& other);
    void dropUnusedVertices();

    /// Equal for equal meshes, and else almost never.
    std::string hash() const;
};

/// Throws an InputError unless attributes and indices suit the vertices, all is finite, and the limits are kept.
void requireValid(const Mesh& mesh);
void requireWithinLimits(std::size_t vertices, std::size_t triangles);

} // namespace isograd
