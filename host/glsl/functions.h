#pragma once

#include "glsl/expressions.h"
#include "glsl/flow.h"
#include "glsl/listing.h"

namespace isograd::glsl {

enum class Purpose {
    /// Has derivatives in forward mode, in which a loop may run for any time.
    Field,
    /// Like a field, it has no pixels beside it.
    Ray,
    Picture,
};

/// The Slang of a slice, whose entry gets this name and those of its parameters that are needed. Globals are passed
/// from function to function, since Slang takes no derivatives through them.
std::string writeFunctions(const Module& module, const ProgramSlice& slice, Purpose purpose, const std::string& name,
                           Speller& speller, const Listing& listing);

} // namespace isograd::glsl
