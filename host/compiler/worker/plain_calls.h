#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// Throws InputError if differentiable code in a user's module that is loaded drops a derivative by calling a function
/// that has none. Slang refuses most such calls itself. It overlooks results that come back through a parameter or a
/// global, and those that go into a variable which is assigned in parts, as in `p.x += f(t)`.
void refusePlainCalls(Session& session);

} // namespace isograd
