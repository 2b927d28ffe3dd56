#pragma once

#include "compiler/protocol.h"
#include "platform/disk_cache.h"

#include <optional>

namespace isograd {

/// Differs with the version of Slang, and with any of the code that drives it.
std::string_view compilerHash();

/// Compiled jobs on disk. An outcome is found only while every file that it depends on is unchanged. Paths are kept
/// relative to the library or to the user's first file, so moving or copying either keeps the cache warm.
class OutcomeCache {
public:
    explicit OutcomeCache(const std::filesystem::path& folder);

    std::optional<Outcome> load(const CompileJob& job) const;
    void store(const CompileJob& job, Outcome outcome) const;

private:
    static std::optional<Outcome> currentIn(const std::optional<std::string>& bytes, const CompileJob& job);
    std::string key(const CompileJob& job) const;

    DiskCache precompiled_;
    DiskCache disk_;
};

} // namespace isograd
