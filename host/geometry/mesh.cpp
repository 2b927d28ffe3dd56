#include "geometry/mesh.h"

#include "base/hash.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <span>
#include <utility>

namespace isograd {
namespace {

/// Calls `work` with a pointer to each member that has an entry for each vertex, and the entry that stands for none.
template <typename Work>
void forEachAttribute(Work work) {
    work(&Mesh::normals, glm::vec3(0));
    work(&Mesh::colors, glm::vec3(1));
    work(&Mesh::coordinates, glm::vec2(0));
    work(&Mesh::positions, glm::vec3(0));
}

template <typename Value>
std::string hashOfAll(const std::vector<Value>& values) {
    return hashHex({reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()});
}

template <typename Vector>
void requireEach(const std::vector<Vector>& values, std::size_t vertices, std::string_view what, float low,
                 float high) {
    if (!values.empty() && values.size() != vertices)
        throw InputError(fmt::format("a mesh has a {} for each vertex, or none", what));
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex)
        for (int axis = 0; axis < Vector::length(); ++axis)
            if (const float value = values[vertex][axis]; !(value >= low && value <= high))
                throw InputError(fmt::format("the {} of vertex {} holds {}, and must be from {:g} to {:g}", what,
                                             vertex, value, low, high));
}

} // namespace

glm::dvec3 Mesh::areaVector(const Triangle& triangle) const {
    const glm::dvec3 a = positions[triangle[0]];
    return glm::cross(glm::dvec3(positions[triangle[1]]) - a, glm::dvec3(positions[triangle[2]]) - a) / 2.0;
}

glm::vec3 Mesh::faceNormal(const Triangle& triangle) const {
    const glm::dvec3 vector = areaVector(triangle);
    return vector == glm::dvec3(0) ? glm::dvec3(0, 1, 0) : glm::normalize(vector);
}

glm::dvec3 Mesh::centroid(const Triangle& triangle) const {
    return (glm::dvec3(positions[triangle[0]]) + glm::dvec3(positions[triangle[1]]) +
            glm::dvec3(positions[triangle[2]])) /
           3.0;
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

std::uint32_t Mesh::addVertex(glm::vec3 position, const Triangle& from, glm::vec3 weights) {
    forEachAttribute([&](auto member, auto /*none*/) {
        if (auto& values = this->*member; !values.empty())
            values.push_back(weights[0] * values[from[0]] + weights[1] * values[from[1]] +
                             weights[2] * values[from[2]]);
    });
    positions.back() = position;
    return static_cast<std::uint32_t>(positions.size() - 1);
}

void Mesh::append(const Mesh& other) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    requireWithinLimits(first + other.positions.size(), triangles.size() + other.triangles.size());
    forEachAttribute([&](auto member, auto none) {
        auto& values = this->*member;
        if (values.empty() && (other.*member).empty())
            return;
        values.resize(first, none);
        values.insert(values.end(), (other.*member).begin(), (other.*member).end());
        values.resize(first + other.positions.size(), none);
    });
    for (const auto& [a, b, c] : other.triangles)
        triangles.push_back({first + a, first + b, first + c});
}

void Mesh::dropUnusedVertices() {
    std::vector<std::uint32_t> newIndex(positions.size());
    for (const Triangle& triangle : triangles)
        for (const std::uint32_t vertex : triangle)
            newIndex[vertex] = 1;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t vertex = 0; vertex < newIndex.size(); ++vertex)
        if (std::exchange(newIndex[vertex], kept.size()) != 0)
            kept.push_back(vertex);
    forEachAttribute([&](auto member, auto /*none*/) {
        auto& values = this->*member;
        for (std::size_t i = 0; !values.empty() && i < kept.size(); ++i)
            values[i] = values[kept[i]];
        values.resize(std::min(values.size(), kept.size()));
        values.shrink_to_fit();
    });
    for (Triangle& triangle : triangles)
        for (std::uint32_t& vertex : triangle)
            vertex = newIndex[vertex];
}

std::string Mesh::hash() const {
    std::string hashes = hashOfAll(triangles);
    forEachAttribute([&](auto member, auto /*none*/) { hashes += hashOfAll(this->*member); });
    return hashHex(hashes);
}

void requireWithinLimits(std::size_t vertices, std::size_t triangles) {
    if (triangles > kMaxMeshTriangles)
        throw InputError(fmt::format("a mesh may have at most {} triangles, not {}", kMaxMeshTriangles, triangles));
    if (vertices > kMaxMeshVertices)
        throw InputError(fmt::format("a mesh may have at most {} vertices, not {}", kMaxMeshVertices, vertices));
}

void requireValid(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    requireEach(mesh.positions, count, "position", -kMaxMeshCoordinate, kMaxMeshCoordinate);
    requireEach(mesh.normals, count, "normal", -kMaxMeshCoordinate, kMaxMeshCoordinate);
    requireEach(mesh.coordinates, count, "texture coordinate", -kMaxMeshCoordinate, kMaxMeshCoordinate);
    requireEach(mesh.colors, count, "colour", 0, 1);
    for (const Triangle& triangle : mesh.triangles)
        if (const std::uint32_t last = std::ranges::max(triangle); last >= count)
            throw InputError(fmt::format("a triangle has vertex {}, and there are {}", last, count));
}

} // namespace isograd
