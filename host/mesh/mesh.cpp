#include "mesh/mesh.h"

#include <glm/geometric.hpp>

namespace isograd {

glm::dvec3 Mesh::areaVector(const Triangle& triangle) const {
    const glm::dvec3 a = positions[triangle[0]];
    return glm::cross(glm::dvec3(positions[triangle[1]]) - a, glm::dvec3(positions[triangle[2]]) - a) / 2.0;
}

glm::vec3 Mesh::faceNormal(const Triangle& triangle) const {
    const glm::dvec3 vector = areaVector(triangle);
    return vector == glm::dvec3(0) ? glm::dvec3(0, 1, 0) : glm::normalize(vector);
}

Aabb Mesh::bounds() const {
    Aabb box;
    for (const glm::vec3& position : positions)
        box = box.merged({position, position});
    return box;
}

double Mesh::area() const {
    double sum = 0;
    for (const Triangle& triangle : triangles)
        sum += glm::length(areaVector(triangle));
    return sum;
}

double Mesh::volume() const {
    double sum = 0;
    for (const Triangle& triangle : triangles)
        sum += glm::dot(glm::dvec3(positions[triangle[0]]) - glm::dvec3(positions.front()), areaVector(triangle));
    return sum / 3;
}

} // namespace isograd
