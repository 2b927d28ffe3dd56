#pragma once

#include "program/kernel.h"

#include <glm/vec2.hpp>

namespace isograd {

/// Runs the passes of a filter, in one submit once they are known to fit. Waiting for a submit takes about as long as a
/// pass does on a GPU.
class KernelChain {
public:
    /// Each pass has a thread for each pixel, and costs about the same in each call. Returns the seconds on the device.
    double run(Device& device, std::span<const Kernel> passes, glm::uvec2 size);

private:
    Pacer pixelsInSubmit_{1, kSubmitSeconds / 2};
};

} // namespace isograd
