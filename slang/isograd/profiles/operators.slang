// Plane figures from others. For any other operator, extrude the figure, apply the operator and slice the result.

import isograd.attributes;
import isograd.operators.joints;
import isograd.operators.sweeps;
import isograd.operators.true_distance;
import isograd.sdf;
import isograd.shapes.geometry;

/// The cross-section of a shape, parallel to the xy plane.
struct Slice<T : ISDF> : IProfile
{
    /// The shape to cut.
    T shape;
    /// Where the cut is.
    [Range(-0.2, 0.2)] float z = 0;

    [Differentiable]
    float dist(float2 p)
    {
        return shape.dist(float3(p, z));
    }
}

/// A figure that is turned about the origin and then moved.
struct Place2D<P : IProfile> : IProfile
{
    /// The figure to place.
    P profile;
    /// Where the figure's origin goes.
    [Position] [Range(-1, 1)] float2 offset = float2(0, 0);
    /// Degrees anticlockwise.
    [Rotation] [Range(-180, 180)] float angle = 0;

    [Differentiable]
    float dist(float2 p)
    {
        return profile.dist(turned(p - offset, -radians(angle)));
    }

    override Exactness exactness()
    {
        return profile.exactness();
    }
}

/// A figure that is grown on all sides, which rounds its corners, or shrunk.
struct Round2D<P : IProfile> : IProfile
{
    /// The figure to grow.
    P profile;
    /// How far the outline moves out; inwards if negative.
    [Range(0, 0.5)] float amount = 0.1;

    [Differentiable]
    float dist(float2 p)
    {
        let column = Extrude<P>(profile, 1e18);
        return trueDistance(column, float3(p, 0), float2(-amount, amount), false) - amount;
    }

    override Exactness exactness()
    {
        return amount < 0 ? Exactness.Unknown : weaker(profile.exactness(), Exactness.Outside);
    }
}

/// Both figures together.
struct Union2D<A : IProfile, B : IProfile> : IProfile
{
    /// One figure.
    A a;
    /// The other figure.
    B b;
    /// How far a fillet reaches from where the outlines meet.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0;

    [Differentiable]
    float dist(float2 p)
    {
        return join(a.dist(p), b.dist(p), radius);
    }
}

/// What two figures have in common.
struct Intersection2D<A : IProfile, B : IProfile> : IProfile
{
    /// One figure.
    A a;
    /// The other figure.
    B b;
    /// How far a fillet reaches from where the outlines meet.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0;

    [Differentiable]
    float dist(float2 p)
    {
        return -join(-a.dist(p), -b.dist(p), radius);
    }
}

/// One figure with another cut out of it.
struct Difference2D<A : IProfile, B : IProfile> : IProfile
{
    /// The figure to cut from.
    A a;
    /// The figure to cut away.
    B b;
    /// How far a fillet reaches from where the outlines meet.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0;

    [Differentiable]
    float dist(float2 p)
    {
        return -join(-a.dist(p), b.dist(p), radius);
    }
}
