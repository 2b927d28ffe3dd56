#pragma once

#include "compiler/catalog.h"

namespace isograd {

/// Slang to put at the end of the file that defines a user's type, so that its methods keep their derivatives in other
/// modules. See "Anchors" in isograd.slang. It is empty if the type needs none.
std::string anchorFor(const TypeInfo& type);

} // namespace isograd
