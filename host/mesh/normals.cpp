#include "mesh/normals.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace isograd {
namespace {

/// Triangles that differ by more than 35 degrees meet at a crease. So do others, if the field turns by 6 between them.
constexpr float kCreaseCosine = 0.82F;
constexpr float kLeastCreaseTurn = 0.1F;
/// The field turns by less than this on a flat triangle.
constexpr float kFlatTurn = 0.005F;

// In cells: how far a crease's copies move, and how far from an edge the field is asked.
constexpr double kInset = 0.02;
constexpr float kProbeInset = 0.25F;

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
glm::vec3 insetPosition(const Mesh& mesh, const Fans& fans, std::span<const Corner> side, double inset) {
    const glm::dvec3 apex = mesh.positions[fans.vertexOf(side[0])];
    const auto spoke = [&](Corner corner) { return glm::dvec3(mesh.positions[fans.vertexOf(corner)]) - apex; };
    glm::dvec3 way(0);
    double room = 4 * inset;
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

std::vector<glm::vec3> normalsAt(GridField& field, std::vector<glm::vec3> points) {
    for (glm::vec3& point : points)
        point = field.fromWorld(point);
    forEachBatch(points.size(), kFieldBatch, [&](std::size_t first, std::size_t count) {
        const std::vector<FieldSample> samples = field.samples(std::span(points).subspan(first, count));
        for (std::size_t i = 0; i < count; ++i)
            points[first + i] = glm::normalize(samples[i].gradient);
    });
    return points;
}

/// The field's normal beside the middle of each corner's edge.
class EdgeNormals {
public:
    EdgeNormals(const Mesh& mesh, GridField& field) : mesh_(mesh) {
        std::vector<glm::vec3> points;
        points.reserve(3 * mesh.triangles.size());
        for (const Triangle& triangle : mesh.triangles) {
            const auto area = static_cast<float>(glm::length(mesh.areaVector(triangle)));
            for (int k = 0; k < 3; ++k) {
                const glm::vec3 from = mesh.positions[triangle[k]];
                const glm::vec3 to = mesh.positions[triangle[(k + 1) % 3]];
                const float share =
                    kProbeInset * std::min(field.cellSize() * glm::distance(from, to) / (2 * area), 1.0F);
                points.push_back(glm::mix((from + to) / 2.0F, mesh.positions[triangle[(k + 2) % 3]], share));
            }
        }
        normals_ = normalsAt(field, std::move(points));
    }

    /// For the two corners of one edge. On a curve, the field turns there by half as much as the triangles, or less.
    bool isCrease(Corner a, Corner b) const {
        const glm::vec3 first = mesh_.faceNormal(mesh_.triangles[a / 3]);
        const glm::vec3 second = mesh_.faceNormal(mesh_.triangles[b / 3]);
        const float turn = glm::distance(first, second);
        return glm::dot(first, second) < kCreaseCosine ||
               (turn > kLeastCreaseTurn && glm::distance(normals_[a], normals_[b]) > 0.75F * turn);
    }

    /// That of the largest flat triangle among these, if they are not the lesser part.
    std::optional<glm::vec3> flatNormal(std::span<const Corner> corners) const {
        double balance = 0;
        std::pair<double, Corner> widest{};
        for (const Corner corner : corners) {
            const bool isFlat = glm::distance(normals_[corner], normals_[next(corner)]) < kFlatTurn &&
                                glm::distance(normals_[corner], normals_[previous(corner)]) < kFlatTurn;
            const double area = glm::length(mesh_.areaVector(mesh_.triangles[corner / 3]));
            balance += isFlat ? area : -area;
            widest = isFlat ? std::max(widest, {area, corner}) : widest;
        }
        return balance > 0 ? std::optional(normals_[widest.second]) : std::nullopt;
    }

private:
    const Mesh& mesh_;
    std::vector<glm::vec3> normals_;
};

/// The field may answer for the other side of a crease, or for a detail that the mesh is too coarse to have.
glm::vec3 ifAlike(glm::vec3 normal, glm::vec3 otherwise) {
    constexpr float kAgreementCosine = 0.95F;
    return glm::dot(normal, otherwise) > kAgreementCosine ? normal : otherwise;
}

} // namespace

void addNormals(Mesh& mesh, GridField& field) {
    Fans fans(mesh);
    const EdgeNormals edgeNormals(mesh, field);
    std::vector<Triangle> split = mesh.triangles;
    std::vector<Corner> creases;
    const auto vertexCount = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.normals.resize(vertexCount);
    // A vertex where a curve begins takes the normal of the flat face, which it would otherwise shade from end to end.
    std::vector<std::uint32_t> curved;
    std::vector<glm::vec3> probes;
    const auto giveNormal = [&](std::uint32_t vertex, std::span<const Corner> corners, glm::vec3 probe) {
        const std::optional<glm::vec3> flat = edgeNormals.flatNormal(corners);
        mesh.normals[vertex] = ifAlike(flat.value_or(glm::vec3(0)), meanNormal(mesh, corners));
        if (!flat) {
            curved.push_back(vertex);
            probes.push_back(probe);
        }
    };

    for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
        const std::span<Corner> fan = fans.around(vertex);
        giveNormal(vertex, fan, mesh.positions[vertex]);

        std::vector<std::size_t> starts; // Of the sides between creases.
        for (std::size_t i = 0; i < fan.size(); ++i) {
            if (edgeNormals.isCrease(fan[i], previous(fan[(i + fan.size() - 1) % fan.size()]))) {
                starts.push_back(i);
                creases.push_back(fan[i]);
            }
        }
        if (starts.size() < 2)
            continue;
        starts.push_back(starts.front() + fan.size());
        for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
            std::vector<Corner> side;
            for (std::size_t i = starts[s]; i < starts[s + 1]; ++i)
                side.push_back(fan[i % fan.size()]);
            const std::uint32_t copy =
                mesh.addVertex(insetPosition(mesh, fans, side, kInset * field.cellSize()), {vertex, vertex, vertex});
            for (const Corner corner : side)
                split[corner / 3][corner % 3] = copy;
            giveNormal(copy, side, insetPosition(mesh, fans, side, kProbeInset * field.cellSize()));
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
    const std::vector<glm::vec3> probed = normalsAt(field, std::move(probes));
    for (std::size_t i = 0; i < curved.size(); ++i)
        mesh.normals[curved[i]] = ifAlike(probed[i], mesh.normals[curved[i]]);
}

} // namespace isograd
