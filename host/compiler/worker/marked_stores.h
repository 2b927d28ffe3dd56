#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// Slang 2026.12 gets two kinds of assignment wrong, unless the value passes through a differentiable function:
///
///   - A constant that goes into an `out` or `inout` parameter, or into a variable that is passed to one, leaves the
///     derivative as it was, or undefined.
///   - A vector that is assigned in parts, around a branch, may change places with its derivative.
///
/// So this adds such calls. `visible` are the texts of the modules that it may call. Lines keep their numbers.
std::string withStoresMarked(std::string_view source, const std::vector<std::string_view>& visible);

} // namespace isograd
