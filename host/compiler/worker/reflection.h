#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// The structs of the library and of the job's user modules, as Catalog::types.
std::vector<TypeInfo> reflectTypes(Session& session);

/// Catalog::anchors, for the modules that the session has loaded.
Anchors reflectAnchors(Session& session);

} // namespace isograd
