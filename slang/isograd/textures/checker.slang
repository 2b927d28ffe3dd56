import isograd.attributes;
import isograd.math;
import isograd.texture;
import isograd.textures.flat;

/// A chequerboard, box-filtered over the pixel's footprint.
struct Checker<E : ITexture, O : ITexture> : ITexture
{
    /// Shows where floor(u / size) + floor(v / size) is even.
    [Default(0.8)] E even;
    /// Shows on the other squares.
    [Default(0.2)] O odd;
    /// The edge of a square.
    [Range(0.05, 2)] [Limits(1e-9, 1e9)] float size = 1;
    /// Multiplies the colour.
    [Color] [Range(0, 1)] [Limits(0, 1e30)] float3 scale = float3(1);

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let evenWeight = projectPattern(EvenSquares(size), at).x;
        return scale * (even.evaluate(at) * evenWeight + odd.evaluate(at) * (1 - evenWeight));
    }
}

/// 1 on the even squares of a chequerboard and 0 on the odd ones.
struct EvenSquares : IFlatPattern
{
    float size;

    [Differentiable]
    float3 evaluate(FlatPoint at)
    {
        // The box has the same variance along u and along v as the pixel's parallelogram.
        let width = sqrt(at.duvdx * at.duvdx + at.duvdy * at.duvdy) * (1 / size);
        let place = at.uv * (1 / size);
        return float3(0.5 + 0.5 * meanSquareWave(place.x, width.x) * meanSquareWave(place.y, width.y));
    }

    /// The mean, over `width` around x, of the wave that is 1 on [0, 1) and -1 on [1, 2).
    [Differentiable]
    static float meanSquareWave(float x, float width)
    {
        // Measuring from the nearest edge keeps a tiny width from being lost beside a large x.
        let edge = no_diff round(x);
        let past = x - edge;
        let side = frac(edge / 2) == 0 ? 1.0 : -1.0;
        if (width < 1e-9)
            return past < 0 ? -side : side;
        let wide = waveIntegral(past + width / 2) - waveIntegral(past - width / 2);
        return side * (width < 1 ? clamp(2 * past, -width, width) : wide) / width;
    }

    [Differentiable]
    static float waveIntegral(float x)
    {
        return fold(x - 2 * no_diff round(x / 2));
    }
}

#define ANCHORS_OF_textures_checker
#include "isograd/anchors.slangh"
