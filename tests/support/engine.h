#pragma once

#include "isograd/engine.h"

namespace isograd::test {

/// What `context` is, for tests of the public headers.
inline const Engine& engine() {
    // Never destroyed: by the time that statics are, the validation layers may have gone.
    static const auto* shared = new Engine();
    return *shared;
}

} // namespace isograd::test
