// Solids from plane figures.

import isograd.attributes;
import isograd.operators.deformations;
import isograd.sdf;
import isograd.shapes.geometry;

/// A figure in the xy plane, drawn out along z.
struct Extrude<P : IProfile> : ISDF
{
    /// The cross-section.
    P profile;
    /// The full size along z.
    [Range(0.1, 2)] [Limits(0, 1e30)] float depth = 0.3;

    [Differentiable]
    float dist(float3 p)
    {
        return extruded(profile.dist(p.xy), p.z, depth);
    }

    override Exactness exactness()
    {
        return profile.exactness();
    }
}

/// A figure in the xy plane, swept around y. What lies left of the axis is ignored.
struct Revolve<P : IProfile> : ISDF
{
    /// The cross-section.
    P profile;
    /// How far the figure is moved from the axis first.
    [Position] [Range(0, 2)] float offset = 0;

    [Differentiable]
    float dist(float3 p)
    {
        return profile.dist(revolved(p) - float2(offset, 0));
    }
}

/// A solid along z that changes from one figure to another.
struct Loft<A : IProfile, B : IProfile> : ISDF
{
    /// The cross-section at the back.
    A a;
    /// The cross-section at the front.
    B b;
    /// The full size along z.
    [Range(0.2, 2)] [Limits(1e-6, 1e30)] float depth = 1;

    [Differentiable]
    float dist(float3 p)
    {
        return extruded(fadeBetween(a.dist(p.xy), b.dist(p.xy), p.z, depth), p.z, depth);
    }
}
