import isograd.attributes;
import isograd.texture;

/// One colour everywhere. A plain colour in a texture's place stands for this.
struct Constant : ITexture
{
    [Color] [Range(0, 1)] [Limits(0, 1e30)] float3 color = float3(0.5);

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return color;
    }
}

/// One number everywhere. A plain number in the place of a texture such as a roughness stands for this.
struct ConstantScalar : ITexture
{
    [Range(0, 1)] [Limits(0, 1e30)] float value = 0.5;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return float3(value);
    }
}

#define ANCHORS_OF_textures_constant
#include "isograd/anchors.slangh"
