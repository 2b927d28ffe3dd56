#pragma once

#include "optimize/fitter.h"
#include "optimize/objective.h"

namespace isograd {

/// Sentences about the numbers that the `evidence`, such as "pictures", does not determine. The advice is the start of
/// one that ends in "fewer parameters".
std::vector<std::string> warningsOfUndetermined(const Program& program, const std::vector<FitNumber>& numbers,
                                                const QuadraticModel& model, std::string_view evidence,
                                                std::string_view advice);

/// Judges a fit from its last renders, and from its last model of the loss if it has made one.
FitVerdict judgeFit(const Program& program, const std::vector<FitNumber>& numbers, const Objective& objective,
                    const Renders& renders, const std::optional<QuadraticModel>& model);

} // namespace isograd
