import isograd.attributes;
import isograd.tensor;
import isograd.texture;

/// Colours on a grid around the object's origin, for a fit to paint a shape that has no coordinates.
struct ColorGrid : ITexture
{
    /// Cells along the longest side, unless `values` is given. A fit refines the grid up to this.
    [Limits(1, 512)] int resolution = 32;
    /// The full lengths of the edges of the box. Beyond it, the colours at its faces go on.
    [Limits(1e-9, 1e9)] no_diff float3 size = float3(1, 1, 1);
    /// The colour at the centre of each cell, by x, y, z and channel.
    [Cells("resolution", "size")] [Color] [Default(0.5)] [Range(0, 1)] [Limits(0, 1e30)] Tensor values;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let u = at.position / size + 0.5;
        return float3(values.linear(u, 0), values.linear(u, 1), values.linear(u, 2));
    }
}

#define ANCHORS_OF_textures_color_grid
#include "isograd/anchors.slangh"
