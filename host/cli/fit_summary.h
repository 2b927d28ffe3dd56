#pragma once

#include "isograd/fit.h"

#include <nlohmann/json_fwd.hpp>

namespace isograd {

/// Says where the scene was written, and how the views that were held out compare.
void printFitSummary(const FitResult& result);

nlohmann::json fitAsJson(const Engine& engine, const FitResult& result);

} // namespace isograd
