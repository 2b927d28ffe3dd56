// Lays a flat pattern on a surface: by the shape's coordinates if it has any, else along the three axes.

import isograd.math;
import isograd.texture;

/// A point of a flat pattern, and how far it moves from one pixel to the next.
/// Seen from outside the solid, u runs to the right and v down.
struct FlatPoint : IDifferentiable
{
    float2 uv;
    no_diff float2 duvdx;
    no_diff float2 duvdy;
}

/// Colours on a plane.
interface IFlatPattern : IDifferentiable
{
    /// The mean over the point's footprint.
    [Differentiable]
    float3 evaluate(FlatPoint at);
}

/// A vector as it looks from the side of one axis that the normal faces. The four sides stand upright; the top is
/// seen with -z up, like a `Plane`, and the bottom with +z up.
[Differentiable]
float2 seenAlongAxis(int axis, no_diff float3 normal, float3 v)
{
    let side = normal[axis] < 0 ? -1.0 : 1.0;
    if (axis == 0)
        return float2(-side * v.z, -v.y);
    return axis == 1 ? float2(v.x, side * v.z) : float2(side * v.x, -v.y);
}

/// The pattern's colour at a point of a surface.
[Differentiable]
float3 projectPattern<P : IFlatPattern>(P pattern, TexturePoint at)
{
    // The largest square of a unit vector is at least 1/3. A cut just below that keeps the blends narrow.
    let facing = max(at.normal * at.normal - 0.3, 0);
    var weights = facing * facing * (1 / max(dot(facing, facing), 1e-9));
    // Coordinates take the place of the first projection, which saves a fourth copy of the pattern's code.
    if (at.hasCoordinates)
        weights = float3(1, 0, 0);

    var color = float3(0);
    [ForceUnroll]
    for (int axis = 0; axis < 3; axis++)
    {
        FlatPoint flat = { seenAlongAxis(axis, at.normal, at.position),
                           detach(seenAlongAxis(axis, at.normal, at.footprint.dpdx)),
                           detach(seenAlongAxis(axis, at.normal, at.footprint.dpdy)) };
        if (axis == 0 && at.hasCoordinates)
            flat = { at.uv, at.footprint.duvdx, at.footprint.duvdy };
        if (weights[axis] > 0)
            color += pattern.evaluate(flat) * weights[axis];
    }
    return color;
}

#define ANCHORS_OF_textures_flat
#include "isograd/anchors.slangh"
