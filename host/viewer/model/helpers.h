#pragma once

#include <string>

namespace isograd {

/// The number with no more digits than it takes to tell steps of this size apart, so that dragged values read well.
float tidy(float number, float step);

/// For matching what the user types.
std::string caseFolded(std::string text);

/// Seconds on a clock that never goes back.
double clockSeconds();

} // namespace isograd
