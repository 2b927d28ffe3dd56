// Pictures from files. A field of type `Image` takes a file name.
//
// Coordinates run from (0, 0) at the picture's top left corner to (1, 1) at its bottom right.

import isograd.math;

/// Level 0 is the picture itself, and each further one is twice as blurred.
static const uint kImageLevels = 17;

/// One level of a picture. Only `size` has a meaning here; the rest tells the host's functions where the texels are.
struct ImageLevel
{
    uint2 size;
    uint address;
    float unit;
}

// The library has no bindings, so a program that uses images links these in.
extern ImageLevel imageLevel(uint image, uint level);
extern float3 imageTexel(ImageLevel level, uint2 texel);
extern float2 sampleImage(uint image, float2 u);
extern float imageDensity(uint image, float2 uv);

/// What lies beyond a picture's top and bottom. Its left and right edges always meet.
enum ImageRows
{
    Repeated,
    Clamped,
}

/// A picture of linear colours, none of them negative.
struct Image
{
    uint index;

    /// In texels.
    float2 size()
    {
        return float2(imageLevel(index, 0).size);
    }

    /// The colour of one level, interpolated between the centres of four texels.
    [Differentiable]
    float3 bilinear(float2 uv, uint level, ImageRows rows)
    {
        let texels = no_diff imageLevel(index, level);
        let size = int2(texels.size);
        let repeats = rows == ImageRows.Repeated;
        let place = float2(frac(uv.x), repeats ? frac(uv.y) : saturate(uv.y)) * float2(size) - 0.5;
        // The clamp keeps a coordinate that is not a number inside the picture.
        let corner = clamp(int2(no_diff floor(place)), int2(-1), size - 1);
        let low = uint2(select(corner < 0, int2(size.x - 1, repeats ? size.y - 1 : 0), corner));
        let high = uint2(select(corner + 1 == size, int2(0, repeats ? 0 : size.y - 1), corner + 1));

        let topLeft = no_diff imageTexel(texels, low);
        let topRight = no_diff imageTexel(texels, uint2(high.x, low.y));
        let bottomLeft = no_diff imageTexel(texels, uint2(low.x, high.y));
        let bottomRight = no_diff imageTexel(texels, high);
        let t = place - float2(corner);
        return (topLeft * (1 - t.x) + topRight * t.x) * (1 - t.y) + (bottomLeft * (1 - t.x) + bottomRight * t.x) * t.y;
    }

    /// About the mean over a square that is `width` texels across, from the two nearest levels.
    [Differentiable]
    float3 trilinear(float2 uv, float width, ImageRows rows)
    {
        let level = width > 1 ? min(log2(width), kImageLevels - 1) : 0;
        let finer = uint(level);
        let t = level - float(finer);
        var color = bilinear(uv, finer, rows);
        if (t > 0)
            color = color * (1 - t) + bilinear(uv, finer + 1, rows) * t;
        return color;
    }

    /// Picks coordinates by their share of the light of a latitude-longitude sky. Only for a sky's images.
    float2 sample(float2 u)
    {
        return sampleImage(index, u);
    }

    /// The density of `sample` over the unit square, which is nowhere 0.
    float density(float2 uv)
    {
        return imageDensity(index, uv);
    }
}

#define ANCHORS_OF_image
#include "isograd/anchors.slangh"
