#pragma once

// Turns what Slang writes for slang/exporting/functions.slang into code that can be pasted into another shader. This
// relies on Slang's way of writing: a statement on each line, and a number at the end of each name that it chooses.

#include <string>
#include <string_view>

namespace isograd {

/// Leaves out the entry point, its buffer, and the directives that would change the shader around them.
std::string withoutEntryPoint(const std::string& code);

/// Starts each global name with `name`. `exportedDistance` and its like become `nameDistance`.
std::string withPrefix(std::string_view code, const std::string& name);

/// Writes GLSL's lists in braces as constructors, since GLSL ES has only those.
std::string withConstructors(const std::string& glsl);

} // namespace isograd
