#pragma once

#include "compiler/worker/definitions.h"

namespace isograd {

/// Whether any of these is the name of a built-in scalar, vector or matrix of floats.
bool mentionsFloats(Tokens tokens);

/// Slang silently drops the derivative of all that passes through a struct such as `struct Hit { float d; int id; }`.
/// So this adds `: IDifferentiable` to each struct of floats that implements nothing, and that the file's functions
/// pass their results in. Lines keep their numbers.
std::string withDifferentiableRecords(std::string_view source);

} // namespace isograd
