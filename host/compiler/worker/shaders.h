#pragma once

// Slang knows a GLSL file by the name of its translation, a file that is on no disk.

#include "compiler/shader_file.h"

#include <optional>
#include <set>

namespace isograd {

/// The name under which Slang reads a module.
std::filesystem::path nameForSlang(const std::filesystem::path& module);

/// The shader of which this is the translation, if it is one.
std::optional<ModuleName> shaderBehind(const std::filesystem::path& path);

/// Its shape is named after the file and the function, and is none of the `taken`. Results are kept in `cache`.
std::string translateShader(const ShaderFile& shader, const std::string& function, const std::set<std::string>& taken,
                            const std::filesystem::path& cache);

} // namespace isograd
