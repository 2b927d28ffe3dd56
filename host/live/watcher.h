#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace isograd {

/// Tells when files have been saved. It looks at names and not at open files, so an editor that saves by renaming is
/// noticed like any other.
class Watcher {
public:
    /// Replaces the files, which need not exist. A new one that was written after `readAt` counts as changed.
    void watch(const std::vector<std::filesystem::path>& files, std::filesystem::file_time_type readAt);

    /// Whether any file has changed. A change is told once, at the first call that finds it no longer under way.
    bool poll();
    /// Whether a change is under way.
    bool isChanging() const { return isChanging_; }

private:
    struct Stamp {
        std::filesystem::file_time_type written{};
        uintmax_t size = 0;
        uintmax_t inode = 0;

        static Stamp of(const std::filesystem::path& file);
        bool operator==(const Stamp&) const = default;
    };

    std::map<std::filesystem::path, Stamp> stamps_;
    bool isChanging_ = false;
};

} // namespace isograd
