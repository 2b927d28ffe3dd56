#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// Catalog::types and Catalog::anchors, for the library and the job's user modules.
Outcome reflect(Session& session);

} // namespace isograd
