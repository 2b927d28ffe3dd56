#include "compiler/worker/module_cache.h"

#include "base/hash.h"
#include "platform/installation.h"

namespace isograd {

namespace fs = std::filesystem;

ModuleCache::ModuleCache(const CompileJob& job, Sources& sources)
    : library_(job.library), sources_(sources), disk_(job.cache.empty() ? job.cache : job.cache / "modules"),
      precompiled_(job.library == slangFolder() ? precompiledFolder() / "modules" : fs::path()) {}

const std::optional<std::string>& ModuleCache::key(const fs::path& source) {
    const auto [entry, isNew] = keys_.try_emplace(source);
    if (!isNew || !sources_.isLibrarys(source) || !sources_.exists(source))
        return entry->second;

    std::string content = std::string(slangVersion()) + source.lexically_relative(library_).string();
    content += sources_.textForSlang(source);
    for (const std::string& name : sources_.outline(source).imports) {
        const fs::path sibling = sources_.locate(source.parent_path(), name);
        const auto& imported = key(sources_.exists(sibling) ? sibling : sources_.locate(library_, name));
        if (!imported)
            return entry->second;
        content += *imported;
    }
    return entry->second = hashHex(content);
}

const std::optional<std::string>& ModuleCache::load(const fs::path& source) {
    const auto [entry, isNew] = binaries_.try_emplace(source);
    if (isNew && key(source))
        entry->second = precompiled_.load(*key(source));
    if (isNew && key(source) && !entry->second)
        entry->second = disk_.load(*key(source));
    return entry->second;
}

} // namespace isograd
