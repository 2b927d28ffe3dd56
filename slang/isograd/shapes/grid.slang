import isograd.attributes;
import isograd.bounds;
import isograd.math;
import isograd.sdf;
import isograd.shapes.geometry;
import isograd.tensor;

/// Any shape at all, as distances on a grid. They start as those of the shape that `from` gives, or of a ball, and a fit
/// can move each of them.
[MayBeSteep]
struct Grid : ISDF
{
    /// Cells along the longest side, unless `values` is given. A fit refines the grid up to this.
    [Limits(2, 1024)] int resolution = 64;
    /// The full lengths of the edges of the box, which cuts the solid off.
    [Limits(1e-9, 1e9)] no_diff float3 size = float3(1, 1, 1);
    /// The distance at the centre of each cell, by x, y and z.
    [Cells("resolution", "size")] [Distances] Tensor values;

    [Differentiable]
    float dist(float3 p)
    {
        let field = values.smooth(p / size + 0.5);
        return cornerDistance(float2(field, cornerDistance(fold(p) - size / 2)));
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(size / 2);
    }
}

#define ANCHORS_OF_shapes_grid
#include "isograd/anchors.slangh"
