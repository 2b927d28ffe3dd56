#pragma once

#include "image/image.h"

#include <array>

namespace isograd {

/// The sRGB transfer curve (IEC 61966-2-1) and its inverse. Neither clips.
float linearToSrgb(float linear);
float srgbToLinear(float encoded);

/// How radiance is squeezed into the range of a screen, channel by channel.
/// slang/kernels/view_display.slang mirrors it.
enum class ToneCurve {
    None,    ///< Clips at 1.
    Filmic,  ///< More contrast, and a soft shoulder.
    Reinhard ///< x / (1 + x)
};

/// As scenes and partial renders spell them, in the order of the enumerators.
inline constexpr std::array kToneNames = {"none", "filmic", "reinhard"};

struct ToneMapping {
    float exposure = 0; ///< In stops: each doubles the radiance.
    ToneCurve curve = ToneCurve::None;
};

/// Applies the exposure and then the curve. The colours that result are still linear, in [0, 1]; NaN becomes 0.
Image toneMapped(Image image, const ToneMapping& mapping);

} // namespace isograd
