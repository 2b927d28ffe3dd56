#pragma once

#include <filesystem>
#include <string_view>

namespace isograd {

std::string_view isogradVersion();
std::string_view slangVersion();

/// The file of the program or shared library that a constant is part of.
std::filesystem::path binaryThatHolds(const void* constant);

/// The folder that holds `slang/` and `examples/`: share/isograd of an installed copy, or else the checkout.
const std::filesystem::path& dataFolder();

/// The folder that holds isograd.slang.
std::filesystem::path slangFolder();

/// The font of the labels in pictures.
std::filesystem::path fontFile();

/// The program in which the Slang compiler runs.
std::filesystem::path compilerWorkerProgram();

/// A compiler's cache that the build has filled.
std::filesystem::path precompiledFolder();

/// $XDG_CACHE_HOME/isograd, or ~/.cache/isograd. It may not exist yet, and is empty if there is no home.
std::filesystem::path cacheFolder();

} // namespace isograd
