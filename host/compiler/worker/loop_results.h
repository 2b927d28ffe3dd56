#pragma once

#include <string>
#include <string_view>

namespace isograd {

/// In reverse mode, Slang 2026.12 gets the derivative of `sum / weight` wrong if `sum` is a vector and `weight` a float
/// that comes straight out of a loop, and likewise that of a product. So this writes `(-(-weight))` for such a factor.
/// Lines keep their numbers.
std::string withLoopResultsCopied(std::string_view source);

} // namespace isograd
