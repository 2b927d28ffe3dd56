#include "base/installation.h"

#include <cstdlib>

namespace isograd {

namespace fs = std::filesystem;

std::string_view isogradVersion() {
    return ISOGRAD_VERSION;
}

std::string_view slangVersion() {
    return ISOGRAD_SLANG_VERSION;
}

const fs::path& dataFolder() {
    static const fs::path folder = ISOGRAD_SOURCE_DIR;
    return folder;
}

fs::path slangFolder() {
    return dataFolder() / "slang";
}

fs::path slangCompilerLibrary() {
    return ISOGRAD_SLANG_LIBRARY;
}

fs::path cacheFolder() {
    // The XDG specification says to ignore a relative path.
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && fs::path(cache).is_absolute())
        return fs::path(cache) / "isograd";
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != '\0' ? fs::path(home) / ".cache/isograd" : fs::path();
}

} // namespace isograd
