#include "image/color.h"

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

float applyCurve(ToneCurve curve, float radiance) {
    // Every curve has reached white long before this, and the cap keeps infinity from becoming NaN.
    constexpr float kBrightest = 1e9F;
    const float x = radiance > 0 ? std::min(radiance, kBrightest) : 0;
    switch (curve) {
    case ToneCurve::Reinhard:
        return x / (1 + x);
    case ToneCurve::Filmic: // The rational fit of Krzysztof Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
        return std::min(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F), 1.0F);
    case ToneCurve::None:
        break;
    }
    return std::min(x, 1.0F);
}

} // namespace

float linearToSrgb(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

float srgbToLinear(float encoded) {
    // In doubles, so that white comes out as exactly 1 and a clipped pixel can be recognised.
    const double x = encoded;
    return static_cast<float>(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
}

Image toneMapped(Image image, const ToneMapping& mapping) {
    const float gain = std::exp2(mapping.exposure);
    for (glm::vec4& pixel : image.pixels())
        for (int channel = 0; channel < 3; ++channel)
            pixel[channel] = applyCurve(mapping.curve, gain * pixel[channel]);
    return image;
}

} // namespace isograd
