#pragma once

#include "diff/differentiator.h"
#include "optimize/target.h"

namespace isograd {

/// A FitTarget on the device.
struct DeviceTarget {
    DeviceTarget(Device& device, const FitTarget& target);

    View view;
    bool isOutline = false;
    float brightness = 1;
    Buffer pixels;
    /// The picture without the solids that are fitted; or no buffer, if none is.
    Buffer background;
};

/// The loss of slang/kernels/fit_loss.slang, whose pictures never leave the device.
class DeviceLoss {
public:
    explicit DeviceLoss(Context& context);

    /// Renders the target's view, and returns its loss. `weights` then holds the loss's derivatives for a reverse pass
    /// of `reverseSamples`. A surface in front of the background is pushed back as if `carvingDepth` would clear it.
    double evaluate(Differentiator& differentiator, const DeviceTarget& target, const GradientRequest& request,
                    uint32_t reverseSamples, float carvingDepth);

    const Buffer& weights() const { return weights_; }

private:
    Device& device_;
    Kernel blur_;
    Kernel weigh_;
    Buffer sums_;
    Buffer errors_;
    Buffer weights_;
    Buffer rowLosses_;
};

} // namespace isograd
