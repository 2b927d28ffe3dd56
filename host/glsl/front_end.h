#pragma once

// glslang.

#include "glsl/dialect.h"
#include "glsl/listing.h"
#include "glsl/module.h"

namespace isograd::glsl {

struct CompiledPass {
    Module module;
    std::vector<Input> inputs;
    /// Those that have stand-ins.
    std::vector<Constant> constants;
    /// It has `mainImage` or `main`.
    bool paints = false;
};

/// Throws an InputError that points at the line.
CompiledPass compile(const Listing& listing);

/// The same, with stand-ins for all constants that GLSL lets vary: not those that give an array's size, for one.
CompiledPass compileWithStandIns(const Listing& listing);

} // namespace isograd::glsl
