// Details along the curve where two surfaces cross. The set is that of Mercury's hg_sdf.

import isograd.attributes;
import isograd.math;
import isograd.sdf;
import isograd.shapes.geometry;

/// Both shapes together, with steps where they meet.
struct StairsUnion<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// How far the stairs reach from the seam.
    [Range(0.05, 0.5)] [Limits(1e-6, 1e30)] float radius = 0.2;
    /// The number of steps.
    [Range(1, 6)] [Limits(1, 1000)] int steps = 3;

    [Differentiable]
    float dist(float3 p)
    {
        // With the two distances as coordinates, each step is a quadrant. The nearest has its corner on the
        // diagonal next to the point. Steps 0 and `steps + 1` lie within the shapes.
        let d = float2(a.dist(p), b.dist(p));
        let rise = radius / (steps + 1);
        let nearest = no_diff clamp(no_diff round((d.x - d.y + radius) / (2 * rise)), 0, steps + 1);
        return smaller(smaller(d.x, d.y), larger(d.x - nearest * rise, d.y - radius + nearest * rise));
    }
}

/// A shape with a square channel where another's surface crosses it.
struct Groove<A : ISDF, B : ISDF> : ISDF
{
    /// The shape to cut into.
    A a;
    /// The shape whose surface guides the cut.
    B b;
    /// The channel's width.
    [Range(0.02, 0.3)] [Limits(0, 1e30)] float width = 0.1;
    /// The channel's depth.
    [Range(0.02, 0.2)] [Limits(0, 1e30)] float depth = 0.06;

    [Differentiable]
    float dist(float3 p)
    {
        let d = a.dist(p);
        return larger(d, smaller(d + depth, width / 2 - fold(b.dist(p))));
    }
}

/// A shape with a square ridge where another's surface crosses it.
struct Tongue<A : ISDF, B : ISDF> : ISDF
{
    /// The shape that carries the ridge.
    A a;
    /// The shape whose surface guides the ridge.
    B b;
    /// The ridge's width.
    [Range(0.02, 0.3)] [Limits(0, 1e30)] float width = 0.1;
    /// The ridge's height.
    [Range(0.02, 0.2)] [Limits(0, 1e30)] float height = 0.06;

    [Differentiable]
    float dist(float3 p)
    {
        let d = a.dist(p);
        return smaller(d, larger(d - height, fold(b.dist(p)) - width / 2));
    }
}

/// A shape with a V-shaped cut where another's surface crosses it.
struct Engrave<A : ISDF, B : ISDF> : ISDF
{
    /// The shape to cut into.
    A a;
    /// The shape whose surface guides the cut.
    B b;
    /// The cut's depth, and half its width.
    [Range(0.02, 0.2)] [Limits(0, 1e30)] float depth = 0.06;

    [Differentiable]
    float dist(float3 p)
    {
        let d = a.dist(p);
        return larger(d, (d + depth - fold(b.dist(p))) / 2);
    }
}

/// Only a tube along the curve where two surfaces cross.
struct Pipe<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// The tube's radius where the surfaces cross at right angles.
    [Range(0.02, 0.2)] [Limits(0, 1e30)] float radius = 0.06;

    [Differentiable]
    float dist(float3 p)
    {
        // Where the two gradients are parallel, the slope would be the square root of 2.
        return (radiusOf(float2(a.dist(p), b.dist(p))) - radius) * rsqrt(2.0);
    }
}
