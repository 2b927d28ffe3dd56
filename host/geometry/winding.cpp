#include "geometry/winding.h"

#include "base/parallel.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace isograd {
namespace {

/// Beyond this many radii, a cluster counts as a dipole.
constexpr double kFarRadii = 3;

Cluster clusterOf(std::span<const Corners> triangles) {
    if (triangles.empty())
        return {};
    glm::dvec3 areaVector(0);
    glm::dvec3 moment(0);
    double area = 0;
    for (const auto& [a, b, c] : triangles) {
        const glm::dvec3 own = glm::cross(glm::dvec3(b - a), glm::dvec3(c - a)) / 2.0;
        const double length = glm::length(own);
        areaVector += own;
        moment += length * glm::dvec3(a + b + c);
        area += length;
    }
    Cluster cluster{.center = area > 0 ? glm::vec3(moment / (3 * area)) : triangles[0][0],
                    .area = static_cast<float>(glm::length(areaVector))};
    if (cluster.area > 0)
        cluster.normal = glm::normalize(areaVector);
    float squaredRadius = 0;
    for (const Corners& corners : triangles) {
        for (const glm::vec3 corner : corners) {
            const glm::vec3 offset = corner - cluster.center;
            squaredRadius = std::max(squaredRadius, glm::dot(offset, offset));
            cluster.height = std::max(cluster.height, std::abs(glm::dot(offset, cluster.normal)));
        }
    }
    cluster.radius = std::sqrt(squaredRadius);
    return cluster;
}

/// By Van Oosterom and Strackee's formula. It is positive from behind.
double solidAngleOf(const Corners& corners, glm::dvec3 p) {
    const glm::dvec3 a = glm::dvec3(corners[0]) - p;
    const glm::dvec3 b = glm::dvec3(corners[1]) - p;
    const glm::dvec3 c = glm::dvec3(corners[2]) - p;
    const glm::dvec3 lengths(glm::length(a), glm::length(b), glm::length(c));
    return 2 * std::atan2(glm::dot(a, glm::cross(b, c)),
                          lengths.x * lengths.y * lengths.z +
                              glm::dot(lengths, {glm::dot(b, c), glm::dot(c, a), glm::dot(a, b)}));
}

} // namespace

WindingField::WindingField(const Mesh& mesh)
    : tree_(mesh.positions, mesh.triangles), clusters_(tree_.nodes().size() * TriangleTree::kWidth) {
    parallelFor(clusters_.size(), 256, [&](std::size_t i) {
        const TriangleTree::Branch& branch = tree_.nodes()[i / TriangleTree::kWidth][i % TriangleTree::kWidth];
        clusters_[i] = clusterOf(std::span(tree_.corners()).subspan(branch.first, branch.count));
    });
}

double WindingField::at(glm::dvec3 p) const {
    return solidAngle(p, 0) / (4 * std::numbers::pi);
}

double WindingField::solidAngle(glm::dvec3 p, std::uint32_t node) const {
    double sum = 0;
    for (std::size_t i = 0; i < TriangleTree::kWidth; ++i) {
        const TriangleTree::Branch& branch = tree_.nodes()[node][i];
        const Cluster& far = cluster(node, i);
        const glm::dvec3 offset = glm::dvec3(far.center) - p;
        if (const double distance = glm::length(offset); distance > kFarRadii * far.radius)
            sum += far.area * glm::dot(offset, glm::dvec3(far.normal)) / (distance * distance * distance);
        else if (branch.node != 0)
            sum += solidAngle(p, branch.node);
        else
            for (const Corners& corners : std::span(tree_.corners()).subspan(branch.first, branch.count))
                sum += solidAngleOf(corners, p);
    }
    return sum;
}

} // namespace isograd
