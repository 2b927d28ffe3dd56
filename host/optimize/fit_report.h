#pragma once

#include "optimize/held_out.h"

namespace isograd {

/// A report shows only the first targets.
inline constexpr size_t kMostReportedTargets = 16;

/// One HTML page that needs no other file. `starts` are those targets' renders from before the fit.
std::string fitReport(const std::string& title, Fitter& fitter, const std::vector<Image>& starts,
                      const FitVerdict& verdict, const Scene& fitted, const std::vector<HeldOutPictures>& heldOut);

} // namespace isograd
