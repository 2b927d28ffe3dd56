#include "compiler/worker/file_system.h"

#include <cstring>

namespace isograd {
namespace {

namespace fs = std::filesystem;

/// Slang reads a path as a C string, so the blob holds the final zero.
SlangResult givePath(const fs::path& path, ISlangBlob** blob) {
    *blob = slang_createBlob(path.c_str(), path.native().size() + 1);
    return SLANG_OK;
}

} // namespace

void* FileSystem::castAs(const SlangUUID& id) noexcept {
    for (const SlangUUID& known : {ISlangUnknown::getTypeGuid(), ISlangCastable::getTypeGuid(),
                                   ISlangFileSystem::getTypeGuid(), ISlangFileSystemExt::getTypeGuid()})
        if (std::memcmp(&id, &known, sizeof id) == 0)
            return this;
    return nullptr;
}

SlangResult FileSystem::queryInterface(const SlangUUID& id, void** object) noexcept {
    *object = castAs(id);
    return *object != nullptr ? SLANG_OK : SLANG_E_NO_INTERFACE;
}

SlangResult FileSystem::loadFile(const char* path, ISlangBlob** text) noexcept {
    if (SlangPathType type{}; SLANG_FAILED(getPathType(path, &type)))
        return SLANG_E_NOT_FOUND;
    // The newline is there because Slang makes no empty blobs.
    const std::string bytes =
        ModuleCache::isBinary(path) ? *modules_.load(ModuleCache::sourceOf(path)) : sources_.textForSlang(path) + "\n";
    *text = slang_createBlob(bytes.data(), bytes.size());
    return SLANG_OK;
}

SlangResult FileSystem::getFileUniqueIdentity(const char* path, ISlangBlob** identity) noexcept {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(path, error);
    return givePath(error ? path : canonical, identity);
}

SlangResult FileSystem::calcCombinedPath(SlangPathType fromType, const char* from, const char* path,
                                         ISlangBlob** combined) noexcept {
    const fs::path folder = fromType == SLANG_PATH_TYPE_FILE ? fs::path(from).parent_path() : from;
    return givePath(sources_.locate(folder, path), combined);
}

SlangResult FileSystem::getPathType(const char* path, SlangPathType* type) noexcept {
    // A relative path would depend on the working directory.
    const fs::path file = path;
    if (file.is_relative() ||
        !(ModuleCache::isBinary(file) ? modules_.load(ModuleCache::sourceOf(file)).has_value() : sources_.exists(file)))
        return SLANG_E_NOT_FOUND;
    *type = SLANG_PATH_TYPE_FILE;
    return SLANG_OK;
}

SlangResult FileSystem::getPath(PathKind /*kind*/, const char* path, ISlangBlob** result) noexcept {
    return givePath(path, result);
}

} // namespace isograd
