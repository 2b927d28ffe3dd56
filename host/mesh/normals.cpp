#include "mesh/normals.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isograd {
namespace {

constexpr float kCreaseCosine = 0.82F; ///< Triangles that differ by more than 35 degrees meet at a crease.
constexpr double kInset = 0.02;        ///< In cells.

/// A corner of a triangle, 3 * triangle + k. It also stands for the edge from it to the triangle's next corner.
using Corner = std::uint32_t;

Corner next(Corner corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

Corner previous(Corner corner) {
    return next(next(corner));
}

/// The corners at each vertex of a closed manifold mesh.
class Fans {
public:
    explicit Fans(const Mesh& mesh)
        : mesh_(mesh), first_(mesh.positions.size() + 1), corners_(3 * mesh.triangles.size()) {
        for (Corner corner = 0; corner < corners_.size(); ++corner)
            ++first_[vertexOf(corner)];
        std::partial_sum(first_.begin(), first_.end(), first_.begin());
        for (Corner corner = 0; corner < corners_.size(); ++corner)
            corners_[--first_[vertexOf(corner)]] = corner;
    }

    std::uint32_t vertexOf(Corner corner) const { return mesh_.triangles[corner / 3][corner % 3]; }

    /// Counter-clockwise, so that each corner's edge is shared with the triangle before it.
    std::span<Corner> around(std::uint32_t vertex) {
        const std::span<Corner> fan = std::span(corners_).subspan(first_[vertex], first_[vertex + 1] - first_[vertex]);
        for (auto at = fan.begin(); at + 1 < fan.end(); ++at)
            std::iter_swap(at + 1, std::find_if(at + 1, fan.end() - 1, [&](Corner corner) {
                               return vertexOf(next(corner)) == vertexOf(previous(*at));
                           }));
        return fan;
    }

private:
    const Mesh& mesh_;
    std::vector<std::uint32_t> first_;
    std::vector<Corner> corners_;
};

glm::vec3 meanNormal(const Mesh& mesh, std::span<const Corner> corners) {
    glm::dvec3 sum(0);
    for (const Corner corner : corners)
        sum += mesh.areaVector(mesh.triangles[corner / 3]);
    return glm::length(sum) > 0 ? glm::vec3(glm::normalize(sum)) : mesh.faceNormal(mesh.triangles[corners[0] / 3]);
}

/// A point just inside the side that these corners span, along the line that halves its angle.
glm::vec3 insetPosition(const Mesh& mesh, const Fans& fans, std::span<const Corner> side) {
    const glm::dvec3 apex = mesh.positions[fans.vertexOf(side[0])];
    const auto spoke = [&](Corner corner) { return glm::dvec3(mesh.positions[fans.vertexOf(corner)]) - apex; };
    glm::dvec3 way(0);
    double room = 4 * kInset;
    for (const Corner corner : side) {
        const glm::dvec3 a = spoke(next(corner));
        const glm::dvec3 b = spoke(previous(corner));
        const glm::dvec3 across = glm::cross(a, b);
        if (across == glm::dvec3(0))
            continue;
        // The integral of the unit direction over the triangle's angle.
        way += glm::cross(glm::normalize(b) - glm::normalize(a), glm::normalize(across));
        room = std::min(room, glm::length(across) / glm::distance(a, b)); // Up to the triangle's far edge.
    }
    return glm::length(way) > 0 ? apex + glm::normalize(way) * (room / 4) : apex;
}

/// Splits the creases, and gives each vertex the mean normal of its triangles.
void splitCreases(Mesh& mesh) {
    Fans fans(mesh);
    std::vector<Triangle> split = mesh.triangles;
    std::vector<Corner> creases;
    const auto vertexCount = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.normals.resize(vertexCount);

    for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
        const std::span<Corner> fan = fans.around(vertex);
        mesh.normals[vertex] = meanNormal(mesh, fan);

        std::vector<std::size_t> starts; // Of the sides between creases.
        glm::vec3 before = mesh.faceNormal(mesh.triangles[fan.back() / 3]);
        for (std::size_t i = 0; i < fan.size(); ++i) {
            const glm::vec3 normal = mesh.faceNormal(mesh.triangles[fan[i] / 3]);
            if (glm::dot(normal, before) < kCreaseCosine) {
                starts.push_back(i);
                creases.push_back(fan[i]);
            }
            before = normal;
        }
        if (starts.size() < 2)
            continue;
        starts.push_back(starts.front() + fan.size());
        for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
            std::vector<Corner> side;
            for (std::size_t i = starts[s]; i < starts[s + 1]; ++i)
                side.push_back(fan[i % fan.size()]);
            for (const Corner corner : side)
                split[corner / 3][corner % 3] = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.normals.push_back(meanNormal(mesh, side));
            mesh.positions.push_back(insetPosition(mesh, fans, side));
        }
    }

    for (const Corner corner : creases) {
        const std::uint32_t from = fans.vertexOf(corner);
        const std::uint32_t to = fans.vertexOf(next(corner));
        const std::uint32_t insetFrom = split[corner / 3][corner % 3];
        const std::uint32_t insetTo = split[corner / 3][next(corner) % 3];
        if (insetTo != to)
            split.push_back({from, to, insetTo});
        if (insetFrom != from)
            split.push_back({from, insetTo, insetFrom});
    }
    mesh.triangles = std::move(split);
}

} // namespace

void addNormals(Mesh& mesh, GridField& field) {
    splitCreases(mesh);
    forEachBatch(mesh.positions.size(), kFieldBatch, [&](std::size_t first, std::size_t count) {
        const std::vector<FieldSample> samples = field.samples(std::span(mesh.positions).subspan(first, count));
        for (std::size_t i = 0; i < count; ++i) {
            // The field may answer for the other side of a crease, or for a detail that the mesh is too coarse to have.
            constexpr float kAgreementCosine = 0.95F;
            const glm::vec3 normal = glm::normalize(samples[i].gradient);
            if (glm::dot(normal, mesh.normals[first + i]) > kAgreementCosine)
                mesh.normals[first + i] = normal;
        }
    });
}

} // namespace isograd
