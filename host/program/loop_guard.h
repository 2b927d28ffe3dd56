#pragma once

#include "gpu/buffer.h"
#include "isograd/error.h"

namespace isograd {

/// For work that one thread cannot finish before its driver stops running loops; see engine/dispatch/loop_limit.slang.
SystemError loopLimitError();

/// The host's side of `reportCutLoops`.
class LoopGuard {
public:
    explicit LoopGuard(Device& device);

    const Buffer& buffer() const { return buffer_; }

    /// Throws `loopLimitError` if a thread has been cut short since the last call.
    void check();

private:
    Buffer buffer_;
    bool isNeeded_;
};

} // namespace isograd
