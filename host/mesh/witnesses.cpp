#include "mesh/witnesses.h"

#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include <utility>

namespace isograd {
namespace {

/// In square roots of linear values, which are about as the eye sees them.
constexpr float kColorTolerance = 0.03F;

/// In cells: how far around itself a witness speaks for the surface.
constexpr float kWitnessReach = 0.6F;

/// Zero on a crease.
std::vector<glm::vec3> smoothNormalsOf(const Mesh& mesh) {
    std::vector<glm::dvec4> sums(mesh.positions.size(), glm::dvec4(0));
    for (const Triangle& triangle : mesh.triangles)
        for (const glm::dvec3 area = mesh.areaVector(triangle); const std::uint32_t vertex : triangle)
            sums[vertex] += glm::dvec4(area, glm::length(area));
    std::vector<glm::vec3> normals(sums.size());
    std::ranges::transform(sums, normals.begin(), [](glm::dvec4 sum) {
        return glm::length(glm::dvec3(sum)) > 0.995 * sum.w ? glm::normalize(glm::dvec3(sum)) : glm::dvec3(0);
    });
    return normals;
}

} // namespace

Witnesses::Witnesses(const Mesh& mesh, float tolerance, float cellSize)
    : tolerance_(tolerance), reach_(kWitnessReach * cellSize), positions_(mesh.positions),
      normals_(smoothNormalsOf(mesh)), colors_(mesh.colors), first_(mesh.triangles.size(), kNone),
      next_(mesh.positions.size()) {
    std::vector<bool> isKept(positions_.size());
    for (std::uint32_t triangle = 0; triangle < first_.size(); ++triangle) {
        for (const std::uint32_t vertex : mesh.triangles[triangle]) {
            if (!isKept[vertex])
                next_[vertex] = std::exchange(first_[triangle], vertex);
            isKept[vertex] = true;
        }
    }
}

bool Witnesses::tryToMove(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed) {
    return assign(old, proposed, true);
}

void Witnesses::move(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed) {
    assign(old, proposed, false);
}

bool Witnesses::assign(std::span<const std::uint32_t> old, std::span<const ProposedTriangle> proposed, bool mustFit) {
    frames_.clear();
    for (const ProposedTriangle& triangle : proposed) {
        const glm::dvec3 toSecond = triangle.corners[1] - triangle.corners[0];
        const glm::dvec3 toThird = triangle.corners[2] - triangle.corners[0];
        const glm::dvec3 across = glm::cross(toSecond, toThird);
        const glm::dvec3 perArea = across / glm::dot(across, across);
        frames_.push_back({glm::normalize(across), glm::cross(toThird, perArea), glm::cross(perArea, toSecond)});
    }
    moves_.clear();
    // Witnesses in a list lie together, so the last one's triangle is tried first.
    std::size_t at = 0;
    for (const std::uint32_t triangle : old) {
        for (std::uint32_t witness = first_[triangle]; witness != kNone; witness = next_[witness]) {
            float least = INFINITY;
            for (std::size_t tried = 0, i = at; tried < 2 * proposed.size() && least > 1; ++tried) {
                if (const float own = misfit(witness, proposed[i], frames_[i], tried >= proposed.size()); own < least) {
                    least = own;
                    at = i;
                }
                i = i + 1 == proposed.size() ? 0 : i + 1;
            }
            if (mustFit && least > 1)
                return false;
            moves_.emplace_back(witness, proposed[at].index);
        }
    }
    for (const std::uint32_t triangle : old)
        first_[triangle] = kNone;
    for (const auto& [witness, triangle] : moves_)
        next_[witness] = std::exchange(first_[triangle], witness);
    return true;
}

float Witnesses::misfit(std::uint32_t witness, const ProposedTriangle& triangle, const Frame& frame,
                        bool isThorough) const {
    const glm::vec3 offset = positions_[witness] - triangle.corners[0];
    glm::vec3 weights(0, glm::dot(offset, frame.second), glm::dot(offset, frame.third));
    weights.x = 1 - weights.y - weights.z;
    float distance = std::abs(glm::dot(offset, frame.normal));
    if (!(weights.x >= 0 && weights.y >= 0 && weights.z >= 0)) {
        if (!isThorough)
            return INFINITY;
        distance = INFINITY;
        for (int k = 0; k < 3; ++k) {
            const glm::vec3 from = positions_[witness] - triangle.corners[k];
            const glm::vec3 side = triangle.corners[(k + 1) % 3] - triangle.corners[k];
            const float along = std::clamp(glm::dot(from, side) / glm::dot(side, side), 0.0F, 1.0F);
            if (const float own = glm::distance(from, along * side); own < distance) {
                distance = own;
                weights = glm::vec3(0);
                weights[k] = 1 - along;
                weights[(k + 1) % 3] = along;
            }
        }
    }
    // Between witnesses, a triangle that is tilted against the surface strays farther.
    distance += reach_ * glm::length(glm::cross(normals_[witness], frame.normal));
    if (colors_.empty())
        return distance / tolerance_;
    const glm::vec3 color =
        weights.x * triangle.colors[0] + weights.y * triangle.colors[1] + weights.z * triangle.colors[2];
    return std::max(distance / tolerance_,
                    largest(glm::abs(glm::sqrt(color) - glm::sqrt(colors_[witness]))) / kColorTolerance);
}

} // namespace isograd
