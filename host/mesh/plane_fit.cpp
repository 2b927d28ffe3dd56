#include "mesh/plane_fit.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>
#include <utility>

namespace isograd {
namespace {

/// Two equal groups of normals at an angle a give eigenvalues in the ratio tan(a / 2)^2, so this is about 11 degrees.
constexpr float kLeastFirmness = 0.01F;

/// Diagonalises a symmetric matrix by Jacobi's rotations, and returns the eigenvectors as columns.
glm::mat3 diagonalise(glm::mat3& matrix) {
    constexpr int kSweeps = 5;
    const float negligible = 1e-6F * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    glm::mat3 vectors(1);
    for (int turn = 0; turn < 3 * kSweeps; ++turn) {
        const int p = turn % 3;
        const int q = (turn + 1) % 3;
        if (std::abs(matrix[p][q]) <= negligible)
            continue;
        const float cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]); // Of twice the angle.
        const float tangent =
            std::copysign(1.0F, cotangent) / (std::abs(cotangent) + std::sqrt(cotangent * cotangent + 1));
        glm::mat3 rotation(1);
        rotation[p][p] = rotation[q][q] = 1 / std::sqrt(tangent * tangent + 1);
        rotation[q][p] = tangent * rotation[p][p];
        rotation[p][q] = -rotation[q][p];
        matrix = glm::transpose(rotation) * matrix * rotation;
        vectors *= rotation;
    }
    return vectors;
}

} // namespace

PlaneFit::PlaneFit(std::span<const Crossing> crossings, std::span<const std::uint32_t> chosen) {
    for (const std::uint32_t index : chosen)
        mean_ += crossings[index].position;
    mean_ /= static_cast<float>(chosen.size());

    glm::mat3 matrix(0);
    for (const std::uint32_t index : chosen) {
        const auto& [position, normal] = crossings[index];
        matrix += glm::outerProduct(normal, normal);
        pull_ += normal * glm::dot(normal, position - mean_);
    }
    directions_ = diagonalise(matrix);
    firmness_ = {matrix[0][0], matrix[1][1], matrix[2][2]};
    for (const int i : {0, 1, 0}) {
        if (firmness_[i] < firmness_[i + 1]) {
            std::swap(firmness_[i], firmness_[i + 1]);
            std::swap(directions_[i], directions_[i + 1]);
        }
    }
}

int PlaneFit::rank() const {
    const float least = kLeastFirmness * firmness_[0];
    return firmness_[2] > least ? 3 : firmness_[1] > least ? 2 : 1;
}

glm::vec3 PlaneFit::point(int rank) const {
    glm::vec3 result = mean_;
    for (int i = 0; i < rank; ++i)
        result += directions_[i] * (glm::dot(directions_[i], pull_) / firmness_[i]);
    return result;
}

} // namespace isograd
