#pragma once

#include "image/image.h"
#include "program/kernel.h"

#include <glm/vec2.hpp>

namespace isograd {

/// Runs a compute shader that paints a whole picture, one thread a pixel, with no scene. The shader declares
///
///     RWTexture2D<float4> result;    // row 0 is the bottom
///     uniform float4 _TexelSize;     // 1 / width, 1 / height, width, height; optional
///     uniform float _Time;           // seconds; optional
class ShaderRunner {
public:
    /// `entryPoint` may be empty if the file has only one.
    ShaderRunner(Context& context, const std::filesystem::path& file, const std::string& entryPoint = "");

    /// Paints a frame, and returns its seconds on the device. The picture is kept between frames of one size.
    double run(glm::ivec2 size, float time);

    /// The last frame on the device, with row 0 at the bottom.
    const StorageImage& picture() const { return picture_; }

    /// The last frame, with row 0 at the top like every Image.
    Image download() const;

    /// The shader's file and all that it imports.
    const std::vector<std::filesystem::path>& files() const { return kernel_.compiled().files; }

private:
    Device* device_;
    Kernel kernel_;
    StorageImage picture_;
};

} // namespace isograd
