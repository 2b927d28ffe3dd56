import isograd.attributes;
import isograd.frame;

/// Where an object stands. A point is scaled, then rotated, then moved.
struct Placement : IDifferentiable
{
    [Position] [Range(-5, 5)] float3 position = float3(0);
    /// Degrees about the world's x, then y, then z.
    [Rotation] [Range(-180, 180)] float3 rotation = float3(0);
    [Range(0.1, 4)] float3 scale = float3(1);
    /// The steepest that the shape's field gets, which the march divides its steps by. At 0 it is measured.
    [Range(0, 4)] [Limits(0, 1e6)] no_diff float slope = 0;
    /// Where solids overlap, the one of higher priority owns the overlap. Among equals, that with the smaller box does.
    [Range(-4, 4)] [OffAtZero] int priority = 0;

    [Differentiable]
    float3 objectFromWorld(float3 p)
    {
        return Frame.rotated(rotation).toLocal(p - position) / scale;
    }

    [Differentiable]
    float3 worldFromObject(float3 p)
    {
        return position + Frame.rotated(rotation).toWorld(p * scale);
    }

    /// Carries the gradient of a field, or a normal, into the world. The result is not of unit length.
    [Differentiable]
    float3 worldGradient(float3 gradient)
    {
        return Frame.rotated(rotation).toWorld(gradient / scale);
    }
}

#define ANCHORS_OF_placement
#include "isograd/anchors.slangh"
