#pragma once

#include "compiler/worker/sources.h"
#include "platform/disk_cache.h"

namespace isograd {

/// The library's modules in Slang's binary form. Checking the library's source takes seconds, and without these every
/// new scene and every edit of a user's shape would pay for it.
///
/// A module is keyed by its text and that of all it imports. One that imports generated code is not kept. The build
/// puts them in `precompiledFolder()`, so that a first run has them too.
class ModuleCache {
public:
    ModuleCache(const CompileJob& job, Sources& sources);

    /// Slang looks for x.slang-module before x.slang. Only this cache answers: a file of that name could be stale.
    static bool isBinary(const std::filesystem::path& path) { return path.extension() == ".slang-module"; }
    static std::filesystem::path sourceOf(std::filesystem::path path) {
        return isBinary(path) ? path.replace_extension(".slang") : path;
    }

    /// The binary form of a source file, if there is one.
    const std::optional<std::string>& load(const std::filesystem::path& source);

    bool wants(const std::filesystem::path& source) { return key(source) && !load(source); }
    void store(const std::filesystem::path& source, std::string_view binary) { disk_.store(*key(source), binary); }

private:
    const std::optional<std::string>& key(const std::filesystem::path& source);

    std::filesystem::path library_;
    Sources& sources_;
    DiskCache disk_;
    DiskCache precompiled_;
    std::map<std::filesystem::path, std::optional<std::string>> keys_;
    std::map<std::filesystem::path, std::optional<std::string>> binaries_;
};

} // namespace isograd
