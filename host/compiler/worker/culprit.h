#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// For a job on which Slang crashes: a message that names the user's function whose derivative is the cause, and what
/// in it Slang is known to stumble on. It is empty if there is none. The job is tried again in forks, with more or
/// fewer of the user's functions left without a derivative, so `session` must be unused.
std::string findCulprit(Session& session, const CompileJob& job);

} // namespace isograd
