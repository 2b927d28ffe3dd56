#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace isograd {

class Device;
struct ImageState;

/// An RGBA float32 picture on the device, which a kernel sees as RWTexture2D<float4>. It starts as zeros and is always
/// in the general layout. Copies share the pixels.
class StorageImage {
public:
    StorageImage() = default;
    StorageImage(Device& device, uint32_t width, uint32_t height);

    uint32_t width() const;
    uint32_t height() const;

    /// Four floats a pixel, row 0 first.
    std::vector<float> download() const;

    /// For the gpu layer.
    const std::shared_ptr<ImageState>& state() const { return state_; }

private:
    std::shared_ptr<ImageState> state_;
};

} // namespace isograd
