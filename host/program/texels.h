#pragma once

#include "gpu/buffer.h"
#include "scene/scene.h"

#include <glm/vec2.hpp>

#include <vector>

namespace isograd {

class Device;
class Kernel;

// These mirror slang/isograd/image.slang.
constexpr size_t kImageLevels = 17;

struct ImageLevel {
    glm::uvec2 size;
    uint32_t address;
    float unit;

    size_t count() const { return size_t{size.x} * size.y; }
};

/// The picture that an image has now: that of its tensor, or else its file's. NaN and negative values become 0, and
/// infinity becomes the brightest finite value.
Image readTexels(const ImageUse& image, std::span<const TensorUse> tensors);

/// A scene's images on the device, with their mip levels and the skies' sampling tables.
/// slang/engine/scene/texels.slang reads them: `Image.index` is a place in the list given here.
///
/// A texel takes four bytes and keeps its brightest channel to 0.3%; an image's brightest value is exact.
class Texels {
public:
    /// Throws InputError if a file cannot be read, or if the texels do not fit two of the device's largest buffers.
    Texels(Device& device, const std::vector<ImageUse>& images, std::span<const TensorUse> tensors = {});

    /// The same with buffers of at most this size.
    Texels(Device& device, const std::vector<ImageUse>& images, uint64_t maxBufferBytes,
           std::span<const TensorUse> tensors = {});

    static bool areReadBy(const Kernel& kernel);
    /// Binds those of the buffers that the kernel declares.
    void bind(Kernel& kernel) const;

    /// Those past the last that differs have its address.
    std::span<const ImageLevel> levels(size_t image) const;
    /// That of its tensor.
    std::vector<size_t> shape(size_t image) const;

    /// Puts a picture of the same size in the place of a sky.
    void replaceSky(size_t image, Image picture);
    /// Before a kernel packs an image's first levels anew: the brightest value that they can hold.
    void setPeak(size_t image, size_t levelCount, float peak);

private:
    void uploadLevels(size_t image);

    std::vector<ImageLevel> levels_;
    /// For each image, where its sampling table starts.
    std::vector<uint32_t> tableStarts_;
    Buffer levelBuffer_;
    std::array<Buffer, 2> texels_;
    Buffer grids_;
    Buffer distributions_;
};

} // namespace isograd
