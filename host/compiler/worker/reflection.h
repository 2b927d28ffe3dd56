#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// Catalog::types, for the library and the job's user modules.
Outcome reflect(Session& session);

} // namespace isograd
