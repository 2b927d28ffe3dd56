#include "optimize/least_squares.h"

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// This much of the Jacobians' noise stays in the curvature, to shorten steps where they are unsure.
constexpr double kNoiseShare = 0.3;

constexpr int kLimitPasses = 6;

} // namespace

std::optional<Vector> solveSymmetric(Matrix matrix, Vector rightSide) {
    const size_t n = rightSide.size();
    // Cholesky's factor replaces the lower triangle.
    for (size_t i = 0; i < n; ++i) {
        for (size_t j = 0; j <= i; ++j) {
            double rest = matrix[i][j];
            for (size_t k = 0; k < j; ++k)
                rest -= matrix[i][k] * matrix[j][k];
            if (i == j && !(rest > 0))
                return std::nullopt;
            matrix[i][j] = i == j ? std::sqrt(rest) : rest / matrix[j][j];
        }
    }
    for (size_t i = 0; i < n; ++i) {
        for (size_t k = 0; k < i; ++k)
            rightSide[i] -= matrix[i][k] * rightSide[k];
        rightSide[i] /= matrix[i][i];
    }
    for (size_t i = n; i-- > 0;) {
        for (size_t k = i + 1; k < n; ++k)
            rightSide[i] -= matrix[k][i] * rightSide[k];
        rightSide[i] /= matrix[i][i];
    }
    return rightSide;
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
