#pragma once

#include "optimize/fitter.h"
#include "optimize/objective.h"

namespace isograd {

/// Judges a fit from its last renders, and from its last model of the loss if it has made one.
FitVerdict judgeFit(const Program& program, const std::vector<FitNumber>& numbers, const Objective& objective,
                    const Renders& renders, const std::optional<QuadraticModel>& model);

} // namespace isograd
