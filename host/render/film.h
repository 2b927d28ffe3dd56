#pragma once

#include "gpu/buffer.h"
#include "isograd/device.h"

#include <glm/vec2.hpp>

#include <cstdint>

namespace isograd {

class Kernel;
class Program;

/// A camera and its picture, as in slang/engine/scene/view.slang.
struct View {
    glm::uvec2 size{};
    uint32_t cameraQuad = 0;
    uint32_t seed = 0;

    /// The scene's own camera, size and seed.
    static View of(const Program& program);

    size_t pixels() const { return size_t{size.x} * size.y; }
};

/// The rows that one dispatch covers, as in slang/engine/dispatch/film.slang.
struct Band {
    View view;
    uint32_t top = 0;
    uint32_t rows = 0;

    /// The band that starts at `top` with about this many pixels. Bands that follow each other from row 0 are aligned
    /// for binding.
    static Band startingAt(const View& view, uint32_t top, size_t pixels, const DeviceInfo& device);

    uint32_t end() const { return top + rows; }
    size_t pixels() const { return size_t{view.size.x} * rows; }

    /// The band's part of a buffer that has so many bytes for each pixel of the picture.
    BufferRange of(const Buffer& buffer, size_t bytesPerPixel) const;
};

/// No band is larger, so that its float4 pixels fit any device's binding.
constexpr size_t kMaxBandPixels = size_t{1} << 22;

/// Where an integrator's samples go, as in slang/engine/dispatch/film.slang. Row 0 is first.
struct Film {
    /// A float4 for each pixel: the mean radiance, and the number of samples in it.
    Buffer picture;
    /// A uint for each pixel: how many of those met nothing. Only a film with an alpha has them.
    Buffer emptySamples;

    /// Keeps the buffers that have the right size. Integrators overwrite `picture` with their first samples.
    void reset(Device& device, size_t pixels, bool hasAlpha);
    void bind(Kernel& kernel, const Band& band) const;

    /// The share of each pixel's samples that met something. Empty for a film with no alpha.
    std::vector<float> downloadAlpha() const;
};

/// What a dispatch tells the host, as in slang/engine/dispatch/film.slang.
struct Status {
    uint32_t isUnfinished = 0;
    uint32_t wasCutShort = 0;
    uint32_t badSamples = 0;
};

} // namespace isograd
