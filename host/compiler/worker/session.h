#pragma once

#include "compiler/worker/file_system.h"
#include "compiler/worker/owned.h"

namespace isograd {

/// A Slang session for one job. Slang cannot unload a module, so no session serves two.
class Session {
public:
    Session(slang::IGlobalSession& slang, const Job& job);

    /// Throws InputError with Slang's errors.
    slang::IModule& load(const std::string& module);

    /// Throws InputError with the errors in `diagnostics` if `result` is a failure.
    void check(SlangResult result, const Owned<ISlangBlob>& diagnostics);

    const Job& job() const { return job_; }
    Sources& sources() { return sources_; }
    slang::ISession* operator->() const { return session_.get(); }

private:
    void keepLibraryModules();

    const Job& job_;
    Sources sources_;
    ModuleCache modules_;
    FileSystem fileSystem_;
    Owned<slang::ISession> session_;
};

} // namespace isograd
