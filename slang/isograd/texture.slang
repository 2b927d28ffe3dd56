// What an author implements to make a texture.

/// A point on a surface, in the object's own space.
struct TexturePoint : IDifferentiable
{
    float3 position;
    /// Of unit length, pointing out of the solid.
    float3 normal;
    float2 uv;
    /// False if the shape has no coordinates. A flat texture is then projected along the three axes.
    no_diff bool hasCoordinates;
    no_diff Footprint footprint;
}

/// How far a surface point and its coordinates move from one pixel to the next. All zeros means "do not filter".
struct Footprint
{
    float3 dpdx = float3(0);
    float3 dpdy = float3(0);
    float2 duvdx = float2(0);
    float2 duvdy = float2(0);
}

/// A colour that varies over a surface. Where one number is needed, it is the colour's luminance.
interface ITexture : IDifferentiable
{
    /// The mean over the point's footprint, as nearly as the texture can tell it.
    [Differentiable]
    float3 evaluate(TexturePoint at);
}

#define ANCHORS_OF_texture
#include "isograd/anchors.slangh"
