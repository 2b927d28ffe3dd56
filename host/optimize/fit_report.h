#pragma once

#include "optimize/fitter.h"

namespace isograd {

/// One self-contained HTML page about a fit that has ended. `starts` are the targets' renders from before it began.
std::string fitReport(const std::string& title, Fitter& fitter, const std::vector<Image>& starts,
                      const FitVerdict& verdict, const Scene& fitted);

} // namespace isograd
