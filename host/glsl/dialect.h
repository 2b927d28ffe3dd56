#pragma once

// Makes desktop GLSL of what runs in WebGL, on Shadertoy and in its like. All inputs become plain globals.

#include "glsl/constants.h"

#include <span>

namespace isograd::glsl {

// Names in the result.
inline constexpr const char* kChannelType = "isograd_Channel";
inline constexpr const char* kColor = "isograd_color";
/// `fragCoord` is `kPixel + kScreen * iResolution.xy`.
inline constexpr const char* kPixel = "isograd_pixel";
inline constexpr const char* kScreen = "isograd_screen";
/// A call of this, and then `x = x`, stands for the declaration of an array or a struct with no initialiser.
inline constexpr const char* kUnsetMark = "isograd_unset";
/// Functions whose names begin so are those of shadertoy/support.slang.
inline constexpr std::string_view kSupportPrefix = "isograd_glsl";

/// A uniform.
struct Input {
    std::string name;
    /// What its last component gains in a second.
    float rate = 0;
    bool isResolution = false;
};

struct DesktopCode {
    std::string prelude;
    /// The shader's own code, line for line.
    std::string body;
    /// `main`, which runs the shader for one pixel.
    std::string epilogue;
    std::vector<Input> inputs;
    bool paints = false;
};

/// `code` has been through the preprocessor, with the stand-ins of these constants in the places of their values.
DesktopCode toDesktop(std::string_view code, std::span<const Constant> constants);

} // namespace isograd::glsl
