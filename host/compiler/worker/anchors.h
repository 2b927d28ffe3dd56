#pragma once

// Slang 2026.12 notes which function is the derivative of which only in a module that calls it from differentiable
// code. Its linker then takes these notes from two modules: the one that defines the function, and the one where it
// first meets a use. If neither has any, the derivative of every call is silently zero.
//
// An anchor is a differentiable function that calls another in that one's own module, and that nothing calls. Generic
// code needs none.

#include <string>
#include <string_view>

namespace isograd {

/// Slang to put at the end of a file: an anchor for each function and constructor that has a derivative. `source` must
/// need no preprocessing.
std::string anchorsFor(std::string_view source);

} // namespace isograd
