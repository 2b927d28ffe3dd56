#pragma once

#include "image/image.h"
#include "isograd/pixels.h"

#include <array>

namespace isograd {

/// The sRGB transfer curve (IEC 61966-2-1) and its inverse. Neither clips.
float linearToSrgb(float linear);
float srgbToLinear(float encoded);

/// As scenes and partial renders spell them, in the order of the enumerators.
inline constexpr std::array kToneNames = {"none", "filmic", "reinhard"};

/// Applies the exposure and then the curve. The colours that result are still linear, in [0, 1]; NaN becomes 0.
/// slang/kernels/view_display.slang mirrors it.
Image toneMapped(Image image, const ToneMapping& mapping);

} // namespace isograd
