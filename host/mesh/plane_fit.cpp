#include "mesh/plane_fit.h"

#include <Eigen/Eigenvalues>
#include <glm/geometric.hpp>

namespace isograd {
namespace {

/// Two equal groups of normals at an angle a give eigenvalues in the ratio tan(a / 2)^2, so this is about 11 degrees.
constexpr float kLeastFirmness = 0.01F;

} // namespace

PlaneFit::PlaneFit(std::span<const Crossing> crossings, std::span<const std::uint32_t> chosen) {
    for (const std::uint32_t index : chosen)
        mean_ += crossings[index].position;
    mean_ /= static_cast<float>(chosen.size());

    // The closed form below loses half of its digits where eigenvalues are close, so it needs doubles.
    Eigen::Matrix3d matrix = Eigen::Matrix3d::Zero();
    for (const std::uint32_t index : chosen) {
        const auto& [position, normal] = crossings[index];
        const Eigen::Vector3d column(normal.x, normal.y, normal.z);
        matrix.noalias() += column * column.transpose();
        pull_ += normal * glm::dot(normal, position - mean_);
    }
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(matrix);
    for (int i = 0; i < 3; ++i) {
        // Eigen sorts from the smallest up.
        const Eigen::Vector3d direction = solver.eigenvectors().col(2 - i);
        directions_[i] = glm::vec3(direction.x(), direction.y(), direction.z());
        firmness_[i] = static_cast<float>(solver.eigenvalues()[2 - i]);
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
