#pragma once

// GLSL in, a Slang module out. docs/shadertoy.md says what comes of it.
//
// glslang compiles the shader to SPIR-V, with a global in the place of each constant. That is read back into
// statements, in which the marched function is found. What that function needs is then written as Slang.

#include "compiler/shader_file.h"

namespace isograd::glsl {

/// A module with one shape, of this name. `function` may be empty. Throws an InputError that names the cause.
std::string translateField(const ShaderFile& shader, const std::string& function, const std::string& typeName);

/// A compute shader for `ShaderRunner` that runs `mainImage`. Each input `NAME` that it reads is the uniform
/// `float4 given_NAME`, if `has_NAME` is not 0. For a channel it is a `uint4`: the start of its picture in `texels`,
/// and that picture's shape.
std::string translatePicture(const ShaderFile& shader);

} // namespace isograd::glsl
