#pragma once

#include "image/color.h"
#include "isograd/view_settings.h"
#include "program/kernel.h"
#include "render/gbuffer.h"

namespace isograd {

/// One vertical strip of the screen, and what it is painted from. Every buffer covers the whole picture.
struct DisplayStrip {
    /// A float4 for each pixel.
    const Buffer* picture = nullptr;
    /// A checkerboard shows through where these are given.
    const Buffer* emptySamples = nullptr;
    /// Needed for an outline and for the channels that show them.
    const GBuffer* gbuffer = nullptr;
    /// Needed for the slice.
    const Buffer* distances = nullptr;

    ViewChannel channel = ViewChannel::Color;
    ToneMapping tone;
    float middleDepth = 1;
    float contourSpacing = 1;
    std::optional<size_t> outlinedObject;
    bool isBottomUp = false;
    bool isEncoded = false;
};

/// Makes the picture that the window shows, without its leaving the device.
class Display {
public:
    explicit Display(Context& context);

    /// Returns its seconds on the device.
    double paint(glm::uvec2 size, const std::vector<DisplayStrip>& strips);

    /// sRGB codes from 0 to 1. It has no pixels before the first painting.
    const StorageImage& screen() const { return screen_; }
    Image download() const;

private:
    Device& device_;
    Kernel kernel_;
    Buffer nothing_;
    StorageImage screen_;
};

} // namespace isograd
