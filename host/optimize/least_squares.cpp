#include "optimize/least_squares.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace isograd {
namespace {

/// This much of the Jacobians' noise stays in the curvature, to shorten steps where they are unsure.
constexpr double kNoiseShare = 0.3;

constexpr int kLimitPasses = 6;

} // namespace

std::optional<Vector> solveSymmetric(const Matrix& matrix, const Vector& rightSide) {
    const auto n = static_cast<Eigen::Index>(rightSide.size());
    Eigen::MatrixXd dense(n, n);
    for (Eigen::Index i = 0; i < n; ++i)
        dense.row(i) = Eigen::RowVectorXd::Map(matrix[i].data(), n);
    const Eigen::LLT<Eigen::MatrixXd> cholesky(dense);
    // Eigen takes a NaN for positive.
    if (cholesky.info() != Eigen::Success || cholesky.matrixLLT().diagonal().hasNaN())
        return std::nullopt;
    const Eigen::VectorXd solution = cholesky.solve(Eigen::VectorXd::Map(rightSide.data(), n));
    return Vector(solution.begin(), solution.end());
}

QuadraticModel::QuadraticModel(size_t size) : gradient(size), curvature(size, Vector(size)), noise(curvature) {}

double QuadraticModel::predictedFall(const Vector& step) const {
    double change = 0;
    for (size_t i = 0; i < step.size(); ++i) {
        change += 2 * gradient[i] * step[i];
        for (size_t j = 0; j < step.size(); ++j)
            change += step[i] * curvature[i][j] * step[j];
    }
    return -change;
}

std::optional<Vector> dampedStep(const QuadraticModel& model, double damping, const StepLimits& limits) {
    const size_t n = model.gradient.size();
    const auto entry = [&](size_t i, size_t j) {
        const double own = i == j ? model.curvature[i][i] + model.noise[i][i] : 0;
        return model.curvature[i][j] + (kNoiseShare + damping) * model.noise[i][j] + damping * own +
               (i == j ? limits.stiffness[i] : 0);
    };
    Vector step(n);
    std::vector<size_t> free;
    for (size_t i = 0; i < n; ++i) {
        if (limits.down[i] < limits.up[i])
            free.push_back(i);
    }
    for (int pass = 0; pass < kLimitPasses; ++pass) {
        for (const size_t i : free)
            step[i] = 0;
        Matrix matrix;
        Vector rightSide;
        for (const size_t i : free) {
            Vector& row = matrix.emplace_back();
            for (const size_t j : free)
                row.push_back(entry(i, j));
            double& side = rightSide.emplace_back(-model.gradient[i]);
            for (size_t j = 0; j < n; ++j)
                side -= entry(i, j) * step[j];
        }
        const std::optional<Vector> solution = solveSymmetric(matrix, rightSide);
        if (!solution)
            return std::nullopt;

        std::vector<size_t> stillFree;
        for (size_t k = 0; k < free.size(); ++k) {
            const size_t i = free[k];
            step[i] = std::clamp((*solution)[k], limits.down[i], limits.up[i]);
            if (step[i] == (*solution)[k])
                stillFree.push_back(i);
        }
        if (stillFree.size() == free.size())
            break;
        free = std::move(stillFree);
    }
    return step;
}

} // namespace isograd
