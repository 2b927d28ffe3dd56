#pragma once

#include "platform/channel.h"

#include <slang.h>

namespace isograd {

/// Answers jobs, as compiler/protocol.h describes, until `control` is closed.
///
/// Each job runs in a fork of this process, which has Slang and the library loaded. So jobs start at once, run side by
/// side and share that memory, and nothing that one does or leaks outlives it.
void serve(slang::IGlobalSession& slang, const Channel& control);

} // namespace isograd
