#include "live/watcher.h"

#include "platform/files.h"

#include <utility>

namespace isograd {

Watcher::Stamp Watcher::Stamp::of(const std::filesystem::path& file) {
    std::error_code ignored;
    return {std::filesystem::last_write_time(file, ignored), std::filesystem::file_size(file, ignored),
            fileIdentity(file)};
}

void Watcher::watch(const std::vector<std::filesystem::path>& files, std::filesystem::file_time_type readAt) {
    const auto now = std::filesystem::file_time_type::clock::now();
    std::map<std::filesystem::path, Stamp> stamps;
    for (const std::filesystem::path& file : files) {
        const auto known = stamps_.find(file);
        const Stamp stamp = known != stamps_.end() ? known->second : Stamp::of(file);
        isChanging_ |= known == stamps_.end() && stamp.written > readAt && stamp.written <= now;
        stamps.emplace(file, stamp);
    }
    stamps_ = std::move(stamps);
}

bool Watcher::poll() {
    bool isStill = true;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = Stamp::of(file);
        isStill &= std::exchange(stamp, now) == now;
    }
    return std::exchange(isChanging_, !isStill) && isStill;
}

} // namespace isograd
