#pragma once

#include "image/color.h"
#include "scene/settings.h"

namespace isograd {

inline ToneMapping toneMappingOf(const RenderSettings& render) {
    if (render.tone == Tone::None)
        return {render.exposure, ToneCurve::None};
    return {render.exposure, render.tone == Tone::Filmic ? ToneCurve::Aces : ToneCurve::Reinhard};
}

} // namespace isograd
