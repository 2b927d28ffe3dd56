// Operators that rework one shape without making its field steeper.

import isograd.attributes;
import isograd.math;
import isograd.operators.true_distance;
import isograd.sdf;

/// A shape that is grown on all sides, which rounds its edges, or shrunk.
struct Round<T : ISDF> : ISDF
{
    /// The shape to grow.
    T shape;
    /// How far the surface moves out; inwards if negative.
    [Range(0, 0.5)] float amount = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return trueDistance(shape, p, float2(-amount, amount), false) - amount;
    }

    override Exactness exactness()
    {
        return amount < 0 ? Exactness.Unknown : weaker(shape.exactness(), Exactness.Outside);
    }
}

/// A hollow wall along a shape's surface.
struct Shell<T : ISDF> : ISDF
{
    /// The shape whose surface is the middle of the wall.
    T shape;
    /// The wall's full thickness.
    [Range(0.01, 0.3)] [Limits(0, 1e30)] float thickness = 0.05;

    [Differentiable]
    float dist(float3 p)
    {
        return trueDistance(shape, p, float2(thickness / 2), true) - thickness / 2;
    }

    override Exactness exactness()
    {
        return shape.exactness() == Exactness.Everywhere ? Exactness.Outside : Exactness.Unknown;
    }
}

/// All of space but a shape: a room or a cave.
struct Invert<T : ISDF> : ISDF
{
    /// The shape of the hollow.
    T shape;

    [Differentiable]
    float dist(float3 p)
    {
        return -shape.dist(p);
    }
}

/// One half of a shape and its mirror image.
struct Mirror<T : ISDF> : ISDF
{
    /// The shape to mirror.
    T shape;
    /// Points from the mirror, which passes through the origin, to the half that is kept.
    [Range(-1, 1)] float3 normal = float3(1, 0, 0);

    [Differentiable]
    float dist(float3 p)
    {
        let n = unit(normal);
        return shape.dist(p - 2 * smaller(0, dot(p, n)) * n);
    }
}

/// A shape that is cut through the origin and pulled apart, with the gaps filled in.
struct Elongate<T : ISDF> : ISDF
{
    /// The shape to lengthen.
    T shape;
    /// The lengths that are added along x, y and z.
    [Range(0, 2)] [Limits(0, 1e30)] float3 length = float3(0.6, 0, 0);

    [Differentiable]
    float dist(float3 p)
    {
        // Not `clamp`: with a length of 0 it would take away the gradient on the plane of the cut.
        let gap = length / 2;
        return shape.dist(select(abs(p) < gap, float3(0), p - select(p < 0, -gap, gap)));
    }
}

/// A shape between two others.
struct Morph<A : ISDF, B : ISDF> : ISDF
{
    /// The shape at 0.
    A a;
    /// The shape at 1.
    B b;
    /// How far the shape has gone from `a` to `b`.
    [Range(0, 1)] [Limits(0, 1)] float amount = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        return lerp(a.dist(p), b.dist(p), amount);
    }
}
