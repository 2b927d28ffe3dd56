#include "compiler/worker/perform.h"

#include "compiler/worker/kernels.h"
#include "compiler/worker/reflection.h"
#include "isograd/error.h"

namespace isograd {

Outcome perform(Session& session, const CompileJob& job) {
    try {
        session.take(job);
        Outcome outcome = job.entryPoints.empty() ? reflect(session) : Outcome{.kernels = compileKernels(session)};
        outcome.dependencies = session.sources().dependencies();
        return outcome;
    } catch (const InputError& error) {
        return {.error = error.what(), .isCrash = session.hasCrashed()};
    }
}

} // namespace isograd
