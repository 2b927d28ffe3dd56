#pragma once

#include "isograd/scene_source.h"
#include "scene/settings.h"

namespace isograd {

/// Splits `PATH=VALUE`.
Override parseOverride(const std::string& text);

/// Splits `PATH=A,B,C` at the commas outside brackets and quotes.
Comparison parseComparison(const std::string& text);

} // namespace isograd
