#pragma once

#include "compiler/worker/module_cache.h"

#include <slang.h>

namespace isograd {

/// Presents Sources and the cached modules to Slang. It counts no references, so it must outlive the session that uses
/// it.
class FileSystem final : public ISlangFileSystemExt {
public:
    FileSystem(Sources& sources, ModuleCache& modules) : sources_(sources), modules_(modules) {}

    SlangResult queryInterface(const SlangUUID& id, void** object) noexcept override;
    void* castAs(const SlangUUID& id) noexcept override;
    uint32_t addRef() noexcept override { return 1; }
    uint32_t release() noexcept override { return 1; }

    SlangResult loadFile(const char* path, ISlangBlob** text) noexcept override;
    SlangResult getFileUniqueIdentity(const char* path, ISlangBlob** identity) noexcept override;
    SlangResult calcCombinedPath(SlangPathType fromType, const char* from, const char* path,
                                 ISlangBlob** combined) noexcept override;
    SlangResult getPathType(const char* path, SlangPathType* type) noexcept override;
    SlangResult getPath(PathKind kind, const char* path, ISlangBlob** result) noexcept override;
    void clearCache() noexcept override {}
    SlangResult enumeratePathContents(const char*, FileSystemContentsCallBack, void*) noexcept override {
        return SLANG_E_NOT_IMPLEMENTED;
    }
    OSPathKind getOSPathKind() noexcept override { return OSPathKind::None; }

private:
    Sources& sources_;
    ModuleCache& modules_;
};

} // namespace isograd
