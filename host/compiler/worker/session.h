#pragma once

#include "compiler/worker/file_system.h"
#include "compiler/worker/owned.h"

namespace isograd {

/// A Slang session for one job. Slang cannot unload a module, so no session serves two; but each fork of a process has
/// its own copy of one that has been prepared.
class Session {
public:
    /// Takes from `job` only the library, the cache and the target.
    Session(slang::IGlobalSession& slang, const CompileJob& job);

    /// Does the work that most jobs share: loads `isograd`, if that is at hand in binary form.
    void prepare();
    bool isPreparedFor(const CompileJob& job) const;

    /// Once only.
    void take(CompileJob job) { job_ = std::move(job); }

    /// Throws InputError with Slang's errors.
    slang::IModule& load(const std::string& module);

    /// Throws InputError with the errors in `diagnostics` if `result` is a failure.
    void check(SlangResult result, const Owned<ISlangBlob>& diagnostics);

    /// Whether that failure was Slang's own fault.
    bool hasCrashed() const { return hasCrashed_; }

    const CompileJob& job() const { return job_; }
    Sources& sources() { return sources_; }
    slang::ISession* operator->() const { return session_.get(); }

private:
    void keepLibraryModules();

    CompileJob job_;
    bool isPrepared_ = false;
    bool hasCrashed_ = false;
    Sources sources_;
    ModuleCache modules_;
    FileSystem fileSystem_;
    Owned<slang::ISession> session_;
};

} // namespace isograd
