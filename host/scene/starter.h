#pragma once

#include <filesystem>
#include <string>

namespace isograd {

struct Starter {
    std::filesystem::path module;
    std::filesystem::path scene;
    std::string type;
};

/// Writes NAME.slang and NAME.toml: examples/starter.* with the shape named after NAME, which may include a folder.
/// If either exists, it throws an InputError and writes neither.
Starter writeStarter(const std::filesystem::path& name);

} // namespace isograd
