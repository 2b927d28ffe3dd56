#include "platform/installation.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>

namespace isograd {

namespace fs = std::filesystem;

namespace {

constexpr const char* kWorker = "libexec/isograd/isograd-slang";

/// The folder above libexec/ and share/. An installed copy and a build folder have the same layout, and both may move.
const fs::path& prefix() {
    static const fs::path found = [] {
        fs::path folder = binaryThatHolds(kWorker);
        for (int level = 0; level < 3; ++level) { // As deep as lib/x86_64-linux-gnu/.
            folder = folder.parent_path();
            if (std::error_code ignored; fs::exists(folder / kWorker, ignored))
                return folder;
        }
        return fs::path(ISOGRAD_BINARY_DIR);
    }();
    return found;
}

} // namespace

std::string_view isogradVersion() {
    return ISOGRAD_VERSION;
}

std::string_view slangVersion() {
    return ISOGRAD_SLANG_VERSION;
}

fs::path binaryThatHolds(const void* constant) {
    Dl_info info;
    link_map* module = nullptr;
    dladdr1(constant, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    return fs::weakly_canonical(module != nullptr && *module->l_name != '\0' ? module->l_name : "/proc/self/exe");
}

const fs::path& dataFolder() {
    // In a build folder, slang/ is a link into the checkout.
    static const fs::path folder = fs::weakly_canonical(prefix() / "share/isograd/slang").parent_path();
    return folder;
}

fs::path slangFolder() {
    return dataFolder() / "slang";
}

fs::path fontFile() {
    return prefix() / "share/isograd/fonts/DejaVuSans.ttf";
}

fs::path compilerWorkerProgram() {
    return prefix() / kWorker;
}

fs::path precompiledFolder() {
    return compilerWorkerProgram().parent_path() / "precompiled";
}

fs::path cacheFolder() {
    // The XDG specification says to ignore a relative path.
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && fs::path(cache).is_absolute())
        return fs::path(cache) / "isograd";
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != '\0' ? fs::path(home) / ".cache/isograd" : fs::path();
}

} // namespace isograd
