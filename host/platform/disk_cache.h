#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace isograd {

/// Bytes by key, kept in a folder between runs. It never fails: an entry that is damaged, or could not be written, is
/// simply missing. Any number of threads and processes may share the folder.
class DiskCache {
public:
    /// With an empty `folder` nothing is kept. Beyond `maxBytes`, the entries longest unused are removed.
    explicit DiskCache(std::filesystem::path folder, uint64_t maxBytes = uint64_t{512} << 20);

    std::optional<std::string> load(std::string_view key) const;
    void store(std::string_view key, std::string_view bytes) const;

private:
    void trim() const;

    std::filesystem::path folder_;
    uint64_t maxBytes_;
};

} // namespace isograd
