#pragma once

#include "isograd/types.h"

#include <filesystem>
#include <string>

namespace isograd {

/// Writes NAME.slang and NAME.toml: examples/starter.* with the shape named after NAME, which may include a folder.
/// If either exists, it throws an InputError and writes neither.
StarterFiles writeStarter(const std::filesystem::path& name);

} // namespace isograd
