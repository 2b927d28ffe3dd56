#pragma once

#include "optimize/fitter.h"
#include "optimize/least_squares.h"

namespace isograd {

/// The numbers of the scene's `fit.parameters`, one by one.
std::vector<FitNumber> fitNumbersOf(const Scene& scene);

/// For each number, a change that would count as large.
Vector naturalSizes(const Program& program, const std::vector<FitNumber>& numbers);

/// For each number, whether the pictures change with it by more than rounding and noise.
std::vector<bool> findInfluential(const QuadraticModel& model, const Vector& sizes);

/// Values to try for a number that has no clear influence, if it rests at a limit; otherwise none. A roughness, an
/// aperture or a sun's angle acts by its square, so at 0 its true derivative is 0, however much a larger value would
/// help.
std::vector<float> valuesOffLimit(const Scene& scene, const FitNumber& number);

/// A step keeps inside each number's [Limits] and natural size. Locked numbers and those without influence stay.
/// A step of that size counts as costing the whole `loss`, so a detail waits until larger errors are gone, and is not
/// dragged about to make up for them.
StepLimits stepLimits(const Program& program, const std::vector<FitNumber>& numbers, const QuadraticModel& model,
                      double loss);

} // namespace isograd
