import isograd.attributes;
import isograd.texture;

/// A colour for each number of a material, which a shader's field gives beside its distance. A number that is not
/// listed gets a hue of its own.
struct Palette : ITexture
{
    /// How many are listed.
    int count = 0;
    /// The materials' numbers.
    [LengthIn("count")] no_diff float numbers[16];
    /// Their colours.
    [LengthIn("count")] [Color] [Range(0, 1)] [Limits(0, 1e30)] float3 colors[16];

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let number = at.hasCoordinates ? 0 : detach(at.uv.x);
        // The golden ratio keeps whole numbers apart, and the second term tenths.
        let hue = 0.05 + 0.618034 * number + 3 * frac(number);
        var color = 0.42 + 0.34 * cos(6.283185 * (hue - float3(0, 1, 2) / 3));
        // With && and ?:, which branch, Slang never finishes the reverse derivative of this loop.
        [ForceUnroll]
        for (int i = 0; i < 16; ++i)
            color = select(and(i < count, abs(numbers[i] - number) < 1e-3), colors[i], color);
        return color;
    }
}

#define ANCHORS_OF_textures_palette
#include "isograd/anchors.slangh"
