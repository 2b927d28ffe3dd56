#pragma once

#include "base/disk_cache.h"
#include "compiler/protocol.h"

namespace isograd {

/// Compiled jobs on disk. An outcome is found only while every file that it depends on is unchanged. Paths are kept
/// relative to the library or to the user's first file, so moving or copying either keeps the cache warm.
class OutcomeCache {
public:
    explicit OutcomeCache(const std::filesystem::path& folder);

    std::optional<Outcome> load(const Job& job) const;
    void store(const Job& job, Outcome outcome) const;

private:
    std::string key(const Job& job) const;

    DiskCache disk_;
};

} // namespace isograd
