import isograd.attributes;
import isograd.image;
import isograd.math;
import isograd.texture;
import isograd.textures.flat;

/// A picture from a file, repeated without end and mip-mapped by the pixel's footprint.
struct ImageTexture : ITexture
{
    /// 8-bit colours are sRGB, except where one number is needed, such as a roughness.
    no_diff Image file;
    /// The picture's width and height on the surface. Those of a box's face make it fill that face.
    [Range(0.1, 4)] [Limits(1e-9, 1e9)] float2 size = float2(1);
    /// Moves the picture right and down. At zero its centre is at the origin.
    [Position] [Range(-2, 2)] float2 offset = float2(0);
    /// Multiplies the colour.
    [Color] [Range(0, 1)] [Limits(0, 1e30)] float3 scale = float3(1);

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        PlacedImage placed = { file, size, offset };
        return scale * projectPattern(placed, at);
    }
}

/// A picture repeated over a plane.
struct PlacedImage : IFlatPattern
{
    no_diff Image image;
    float2 size;
    float2 center;

    [Differentiable]
    float3 evaluate(FlatPoint at)
    {
        let texelsPerUnit = (no_diff image.size()) / size;
        let width = max(norm(at.duvdx * texelsPerUnit), norm(at.duvdy * texelsPerUnit));
        return image.trilinear((at.uv - center) / size + 0.5, width, ImageRows.Repeated);
    }
}

#define ANCHORS_OF_textures_image_texture
#include "isograd/anchors.slangh"
