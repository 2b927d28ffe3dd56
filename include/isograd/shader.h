#pragma once

#include "isograd/engine.h"
#include "isograd/monitor.h"
#include "isograd/pixels.h"
#include "isograd/scene_source.h"

namespace isograd {

/// A compute shader that paints a whole picture, one thread a pixel, with no scene. It declares
///
///     RWTexture2D<float4> result;    // row 0 is the bottom
///     uniform float4 _TexelSize;     // 1 / width, 1 / height, width, height; optional
///     uniform float _Time;           // seconds; optional
///
/// Or it is a GLSL shader as on Shadertoy, whose `mainImage` is run.
class ImageShader {
public:
    /// `entryPoint` may be empty if the file has only one.
    ImageShader(const Engine& engine, const std::filesystem::path& file, const std::string& entryPoint = {});
    ImageShader(ImageShader&&) noexcept;
    ImageShader& operator=(ImageShader&&) noexcept;
    ~ImageShader();

    /// Gives an input of a GLSL shader, as in {"iMouse", "[320, 180, 0, 0]"} or {"iChannel0", "noise.png"}.
    void set(const Override& input);

    /// Paints a frame, and returns its seconds on the device. The picture is kept between frames of one size.
    double run(int width, int height, double time = 0, const Monitor& monitor = {});

    /// The last frame.
    Pixels picture() const;

    /// Writes it, unless the file is one of the shader's own. If `isEncoded`, its values are sRGB already, as
    /// those of GLSL always are.
    void write(const std::filesystem::path& file, bool isEncoded = false) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace isograd
