#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// Does a job, which uses the session up. An error in the source is part of the outcome.
Outcome perform(Session& session, const CompileJob& job);

} // namespace isograd
