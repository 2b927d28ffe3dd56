#pragma once

#include "gpu/buffer.h"
#include "scene/scene.h"

#include <vector>

namespace isograd {

class Device;
class Kernel;

/// A scene's images on the device, with their mip levels and the skies' sampling tables.
/// slang/engine/scene/texels.slang reads them: `Image.index` is a place in the list given here.
///
/// A texel takes four bytes and keeps its brightest channel to 0.3%; an image's brightest value is exact. NaN and
/// negative values become 0, and infinity becomes the image's brightest finite value.
class Texels {
public:
    /// Throws InputError if a file cannot be read, or if the texels do not fit two of the device's largest buffers.
    Texels(Device& device, const std::vector<ImageUse>& images);

    /// The same with buffers of at most this size.
    Texels(Device& device, const std::vector<ImageUse>& images, uint64_t maxBufferBytes);

    /// Binds those of the buffers that the kernel declares.
    void bind(Kernel& kernel) const;

private:
    Buffer levels_;
    Buffer texels_;
    Buffer moreTexels_;
    Buffer grids_;
    Buffer distributions_;
};

} // namespace isograd
