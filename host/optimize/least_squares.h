#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace isograd {

using Vector = std::vector<double>;

/// A square matrix, as rows.
using Matrix = std::vector<Vector>;

/// Solves `matrix` x = `rightSide` for a symmetric matrix. Gives nothing unless that is positive definite.
std::optional<Vector> solveSymmetric(const Matrix& matrix, const Vector& rightSide);

/// A loss near a point: it changes by about 2 gradient . step + step . curvature step (Gauss-Newton).
struct QuadraticModel {
    Vector gradient;
    /// Estimated from two independent Jacobians, so that their noise does not inflate it.
    Matrix curvature;
    /// What that noise would have added.
    Matrix noise;

    explicit QuadraticModel(size_t size);

    double predictedFall(const Vector& step) const;
};

/// How far each number may move.
struct StepLimits {
    Vector down; ///< Not positive.
    Vector up;   ///< Not negative.
    /// What a step of 1 is taken to cost, beyond the model.
    Vector stiffness;
};

/// The Levenberg-Marquardt step. The damping is relative to each number's own curvature, so units do not matter.
/// A number that would pass its limit stops there, and the others make up for it.
std::optional<Vector> dampedStep(const QuadraticModel& model, double damping, const StepLimits& limits);

} // namespace isograd
