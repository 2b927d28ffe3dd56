// Plane figures with round sides.

import isograd.attributes;
import isograd.math;
import isograd.sdf;
import isograd.shapes.geometry;

/// A disc.
struct Circle : IProfile
{
    /// The distance from the centre to the rim.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.5;

    [Differentiable]
    float dist(float2 p)
    {
        return radiusOf(p) - radius;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// Where a point lies relative to a wedge that opens by `degrees` around +y: x is its distance from the line of the
/// nearer side, positive outside, and y is its distance along that side.
[Differentiable]
float2 wedgeOffset(float2 p, float degrees)
{
    // The floor keeps the two sides apart at 0 and at 360 degrees, where rounding could make them cross.
    let side = float2(max(sin(degrees * (kPi / 360)), 1e-7), cos(degrees * (kPi / 360)));
    let q = float2(fold(p.x), p.y);
    return float2(q.x * side.y - q.y * side.x, dot(q, side));
}

/// The vector to a point from a circular arc around +y that goes on straight for `legs` at both ends: x is away from
/// the arc's centre and y is past its end.
[Differentiable]
float2 arcOffset(float2 p, float radius, float degrees, float legs)
{
    let offset = wedgeOffset(p, degrees);
    return float2(select(offset.x > 0, offset.y, radiusOf(p)) - radius, larger(0, offset.x - legs));
}

/// A stroke with round ends along part of a circle. Its middle is on +y.
struct Arc : IProfile
{
    /// The radius of the stroke's centre line.
    [Range(0.2, 2)] [Limits(0, 1e30)] float radius = 0.5;
    /// The angle between the ends, in degrees.
    [Range(20, 360)] [Limits(0, 360)] float angle = 240;
    /// The width of the stroke.
    [Range(0.02, 0.4)] [Limits(0, 1e30)] float thickness = 0.2;

    [Differentiable]
    float dist(float2 p)
    {
        return radiusOf(arcOffset(p, radius, angle, 0)) - thickness / 2;
    }
}

/// A slice of a disc. Its tip is at the origin and it opens towards +y.
struct Sector : IProfile
{
    /// The distance from the tip to the rim.
    [Range(0.2, 2)] [Limits(0, 1e30)] float radius = 0.7;
    /// The angle between the straight sides, in degrees.
    [Range(20, 340)] [Limits(0, 359)] float angle = 90;

    [Differentiable]
    float dist(float2 p)
    {
        let offset = wedgeOffset(p, angle);
        let side : EdgeOffset = { offset.x, larger(-offset.y, offset.y - radius) };
        let toSide = side.dist();
        return select(offset.x > 0, toSide, larger(toSide, radiusOf(p) - radius));
    }
}

/// A straight stroke with round ends.
struct Segment : IProfile
{
    /// The centre of one end.
    [Position] [Range(-1, 1)] float2 start = float2(-0.4, -0.2);
    /// The centre of the other end.
    [Position] [Range(-1, 1)] float2 end = float2(0.4, 0.2);
    /// The width of the stroke.
    [Range(0.05, 1)] [Limits(0, 1e30)] float thickness = 0.3;

    [Differentiable]
    float dist(float2 p)
    {
        let offset = EdgeOffset.of(p, start, end);
        return radiusOf(float2(offset.across, larger(0, offset.beyond))) - thickness / 2;
    }
}

#define ANCHORS_OF_profiles_curved
#include "isograd/anchors.slangh"
