#pragma once

#include "compiler/shader_file.h"
#include "image/image.h"
#include "isograd/scene_source.h"
#include "isograd/tensor.h"
#include "program/kernel.h"

#include <glm/vec2.hpp>

namespace isograd {

/// Runs a compute shader that paints a whole picture, one thread a pixel, with no scene. The shader declares
///
///     RWTexture2D<float4> result;    // row 0 is the bottom
///     uniform float4 _TexelSize;     // 1 / width, 1 / height, width, height; optional
///     uniform float _Time;           // seconds; optional
///
/// or is GLSL with a `mainImage`.
class ShaderRunner {
public:
    /// `entryPoint` may be empty if the file has only one.
    ShaderRunner(Context& context, const std::filesystem::path& file, const std::string& entryPoint = "");

    /// Gives a GLSL shader's input its numbers, or a channel the picture of this name.
    void set(const Override& input);

    /// Its values are meant for a screen as they are.
    bool isEncoded() const { return shader_.has_value(); }

    /// Paints a frame, and returns its seconds on the device. The picture is kept between frames of one size.
    double run(glm::ivec2 size, float time);

    /// The last frame on the device, with row 0 at the bottom.
    const StorageImage& picture() const { return picture_; }

    /// The last frame, with row 0 at the top like every Image.
    Image download() const;

    /// The shader's file, all that it imports, and its channels' pictures.
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    void bindChannels();

    Device* device_;
    std::optional<ShaderFile> shader_;
    Kernel kernel_;
    StorageImage picture_;
    std::vector<std::filesystem::path> files_;
    /// The types of the inputs that the GLSL reads, and the pictures that its channels have been given.
    std::map<std::string, std::string> inputs_;
    std::map<std::string, TensorValues> pictures_;
    Buffer texels_;
};

} // namespace isograd
