#include "platform/disk_cache.h"

#include "base/hash.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <algorithm>
#include <vector>

namespace isograd {

namespace fs = std::filesystem;

// A file is named by the hash of its key. It holds its name, the hash of its bytes, and the bytes.

DiskCache::DiskCache(fs::path folder, uint64_t maxBytes) : folder_(std::move(folder)), maxBytes_(maxBytes) {}

std::optional<std::string> DiskCache::load(std::string_view key) const {
    const std::string name = hashHex(key);
    std::error_code ignored;
    if (folder_.empty() || !fs::is_regular_file(folder_ / name, ignored))
        return std::nullopt;
    try {
        const std::string file = readFile(folder_ / name);
        std::string bytes = file.substr(std::min(file.size(), 2 * name.size()));
        if (!file.starts_with(name + hashHex(bytes)))
            return std::nullopt;
        fs::last_write_time(folder_ / name, fs::file_time_type::clock::now(), ignored);
        return bytes;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void DiskCache::store(std::string_view key, std::string_view bytes) const {
    if (folder_.empty())
        return;
    const std::string name = hashHex(key);
    try {
        fs::create_directories(folder_);
        writeFile(folder_ / name, (name + hashHex(bytes)).append(bytes));
        trim();
    } catch (const std::runtime_error&) {
        return; // A read-only or full disk costs only the time to make these bytes again.
    }
}

void DiskCache::trim() const {
    struct Entry {
        fs::file_time_type used;
        uint64_t size;
        fs::path path;
    };
    std::vector<Entry> entries;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
        std::error_code gone;
        const uint64_t size = file.file_size(gone);
        if (!gone)
            entries.push_back({file.last_write_time(gone), size, file.path()});
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.used > b.used; });

    uint64_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.size;
        if (total > maxBytes_)
            fs::remove(entry.path);
    }
}

} // namespace isograd
