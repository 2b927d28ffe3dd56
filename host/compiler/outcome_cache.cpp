#include "compiler/outcome_cache.h"

#include "base/hash.h"
#include "compiler/shader_file.h"
#include "platform/files.h"
#include "platform/installation.h"

namespace isograd {
namespace {

namespace fs = std::filesystem;

/// Turns a job's paths into "library/..." and "user/...", and back.
class PortablePaths {
public:
    explicit PortablePaths(const CompileJob& job) : library_(job.library), user_(job.library) {
        if (!job.request.userModules.empty())
            user_ = job.request.userModules.front().parent_path();
        else if (!job.request.file.empty())
            user_ = job.request.file.parent_path();
    }

    void pack(fs::path& path) const {
        const fs::path inLibrary = path.lexically_relative(library_);
        path = *inLibrary.begin() != ".." ? "library" / inLibrary : "user" / path.lexically_relative(user_);
    }

    void unpack(fs::path& path) const {
        const std::string text = path.string();
        const fs::path& root = text.starts_with("library/") ? library_ : user_;
        path = (root / text.substr(text.find('/') + 1)).lexically_normal();
    }

private:
    fs::path library_;
    fs::path user_;
};

template <typename Change>
void changePaths(Outcome& outcome, Change change) {
    for (Dependency& dependency : outcome.dependencies)
        change(dependency.path);
    for (TypeInfo& type : outcome.types)
        change(type.file);
}

/// As in Dependency::hash.
std::string currentHash(const fs::path& path) {
    std::error_code ignored;
    // Places in a shader are counted in its bytes.
    return !fs::is_regular_file(path, ignored) ? "" : hashHex(isShaderFile(path) ? readFile(path) : readTextFile(path));
}

} // namespace

std::string_view compilerHash() {
    return ISOGRAD_COMPILER_HASH;
}

OutcomeCache::OutcomeCache(const fs::path& folder)
    : precompiled_(precompiledFolder() / "slang"), disk_(folder.empty() ? folder : folder / "slang") {}

std::string OutcomeCache::key(const CompileJob& job) const {
    // With the content of the user's files in the key, versions of a file do not evict each other.
    std::string contents;
    const auto pack = [&, paths = PortablePaths(job)](fs::path& file) {
        contents += currentHash(ModuleName::of(file).file);
        paths.pack(file);
    };
    CompileJob portable = job;
    portable.library.clear();
    portable.cache.clear();
    for (fs::path& file : portable.request.userModules)
        pack(file);
    if (!portable.request.file.empty())
        pack(portable.request.file);
    return std::string(compilerHash()) + contents + encode(portable);
}

std::optional<Outcome> OutcomeCache::load(const CompileJob& job) const {
    const std::string name = key(job);
    std::optional<Outcome> outcome = currentIn(precompiled_.load(name), job);
    return outcome ? std::move(outcome) : currentIn(disk_.load(name), job);
}

std::optional<Outcome> OutcomeCache::currentIn(const std::optional<std::string>& bytes, const CompileJob& job) {
    if (!bytes)
        return std::nullopt;
    Outcome outcome = decodeOutcome(*bytes);
    changePaths(outcome, [paths = PortablePaths(job)](fs::path& path) { paths.unpack(path); });
    for (const Dependency& dependency : outcome.dependencies)
        if (currentHash(dependency.path) != dependency.hash)
            return std::nullopt;
    return outcome;
}

void OutcomeCache::store(const CompileJob& job, Outcome outcome) const {
    changePaths(outcome, [paths = PortablePaths(job)](fs::path& path) { paths.pack(path); });
    disk_.store(key(job), encode(outcome));
}

} // namespace isograd
