// Pictures from files. A field of type `Image` takes a file name.
//
// Coordinates run from (0, 0) at the picture's top left corner to (1, 1) at its bottom right.

import isograd.math;
import isograd.tensor;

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

/// The four texels of one level that a lookup weighs.
struct TexelQuad
{
    uint level;
    uint2 low;
    uint2 high;
    /// The share of `high`.
    float2 t;

    float weight(int corner)
    {
        return (corner % 2 == 0 ? 1 - t.x : t.x) * (corner / 2 == 0 ? 1 - t.y : t.y);
    }

    /// Of a corner's red, among the derivatives of all levels, which lie one after the other.
    uint entry(uint image, int corner)
    {
        var start = 0u;
        for (uint finer = 0; finer < level; ++finer)
            start += imageLevel(image, finer).size.x * imageLevel(image, finer).size.y;
        let texel = select(bool2(corner % 2 == 0, corner / 2 == 0), low, high);
        return 3 * (start + texel.y * imageLevel(image, level).size.x + texel.x);
    }
}

/// Zero, with the derivative of a lookup by the texels.
[ForwardDerivative(texelChangeForward)]
[BackwardDerivative(texelChangeBackward)]
float3 texelChange(Image image, TexelQuad quad)
{
    return 0;
}

DifferentialPair<float3> texelChangeForward(Image image, TexelQuad quad)
{
    let texels = Tensor(uint2(0), image.derivatives, uint4(1));
    var change = float3(0);
    [loop]
    for (int corner = 0; corner < (texels.isTracked() ? 4 : 0); ++corner)
    {
        let red = quad.entry(image.index, corner);
        change += quad.weight(corner) *
                  float3(tensorTangent(texels, red), tensorTangent(texels, red + 1), tensorTangent(texels, red + 2));
    }
    return diffPair(float3(0), change);
}

void texelChangeBackward(Image image, TexelQuad quad, float3 incoming)
{
    let texels = Tensor(uint2(0), image.derivatives, uint4(1));
    [loop]
    for (int corner = 0; corner < (texels.isTracked() ? 4 : 0); ++corner)
    {
        let red = quad.entry(image.index, corner);
        [ForceUnroll]
        for (int channel = 0; channel < 3; ++channel)
            addToTensorGradient(texels, red + channel, quad.weight(corner) * incoming[channel], false);
    }
}

/// A picture of linear colours, none of them negative. Lookups are differentiable by its texels, whose path is the
/// field's with `.texels` added.
struct Image
{
    uint index;
    /// As a tensor's.
    uint2 derivatives = uint2(0);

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
        let top = topLeft * (1 - t.x) + topRight * t.x;
        let bottom = bottomLeft * (1 - t.x) + bottomRight * t.x;
        let quad = no_diff TexelQuad(level, low, high, detach(t));
        return top * (1 - t.y) + bottom * t.y + texelChange(this, quad);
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
