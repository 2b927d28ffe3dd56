#pragma once

#include "compiler/worker/session.h"

#include <functional>

namespace isograd {

/// Performs the job in its session, with the sources as they then are.
using Attempt = std::function<Outcome()>;

/// For a job on which Slang crashes: a message that names the user's function whose derivative is the cause, and what
/// in it Slang is known to stumble on. It is empty if there is none. The job is tried again in forks, with more or
/// fewer of the user's functions left without a derivative, so `session` must be unused.
std::string findCulprit(Session& session, const CompileJob& job, const Attempt& attempt);

} // namespace isograd
