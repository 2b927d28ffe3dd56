#pragma once

#include "program/kernel.h"
#include "program/texels.h"

namespace isograd {

/// Goes between an image's texels as floats and its mip levels, on the device.
class TexelLevels {
public:
    TexelLevels(Context& context, Texels& texels);

    /// Packs the first levels from `entries`. Values are clipped at `peak`, and those far below it lose nothing.
    void pack(size_t image, size_t levelCount, const Buffer& entries, float peak);

    /// `gradient` has floats for all levels, one after the other. Moves them all into the first.
    void gather(size_t image, const Buffer& gradient);

private:
    Device& device_;
    Texels& texels_;
    Kernel shrink_;
    Kernel spread_;
    Buffer scratch_;
};

/// Of three floats for each texel.
size_t bytesOf(std::span<const ImageLevel> levels);

} // namespace isograd
