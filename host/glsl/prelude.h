#pragma once

#include "glsl/dialect.h"

#include <set>

namespace isograd::glsl {

/// What a uniform of this name stands for, on Shadertoy or in another host of shaders.
Input inputNamed(std::string_view name);

bool isShadertoysInput(std::string_view name);

/// Declares those of Shadertoy's inputs and functions that are among the names, and adds the first to `inputs`.
std::string preludeFor(std::set<std::string_view> names, std::vector<Input>& inputs);

} // namespace isograd::glsl
