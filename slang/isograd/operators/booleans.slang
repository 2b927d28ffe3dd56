// Two shapes as one. A scene that gives `parts` in place of `a` and `b` gets the operator of `booleans_of.slang`.

import isograd.attributes;
import isograd.math;
import isograd.operators.joints;
import isograd.sdf;

/// Both shapes together.
struct Union<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;

    [Differentiable]
    float dist(float3 p)
    {
        return smaller(a.dist(p), b.dist(p));
    }

    override Exactness exactness()
    {
        return weaker(weaker(a.exactness(), b.exactness()), Exactness.Outside);
    }
}

/// What two shapes have in common.
struct Intersection<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;

    [Differentiable]
    float dist(float3 p)
    {
        return larger(a.dist(p), b.dist(p));
    }
}

/// One shape with another cut out of it.
struct Difference<A : ISDF, B : ISDF> : ISDF
{
    /// The shape to cut from.
    A a;
    /// The shape to cut away.
    B b;

    [Differentiable]
    float dist(float3 p)
    {
        return larger(a.dist(p), -b.dist(p));
    }
}

/// Both shapes together, with a fillet where they meet.
struct SmoothUnion<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return join(a.dist(p), b.dist(p), radius, Joint.Smooth);
    }
}

/// What two shapes have in common, with a fillet where they meet.
struct SmoothIntersection<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return -join(-a.dist(p), -b.dist(p), radius, Joint.Smooth);
    }
}

/// One shape with another cut out of it, with a fillet where they meet.
struct SmoothDifference<A : ISDF, B : ISDF> : ISDF
{
    /// The shape to cut from.
    A a;
    /// The shape to cut away.
    B b;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return -join(-a.dist(p), b.dist(p), radius, Joint.Smooth);
    }
}

/// Both shapes together, with a bevel where they meet.
struct ChamferUnion<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return join(a.dist(p), b.dist(p), radius, Joint.Chamfer);
    }
}

/// What two shapes have in common, with a bevel where they meet.
struct ChamferIntersection<A : ISDF, B : ISDF> : ISDF
{
    /// One shape.
    A a;
    /// The other shape.
    B b;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return -join(-a.dist(p), -b.dist(p), radius, Joint.Chamfer);
    }
}

/// One shape with another cut out of it, with a bevel where they meet.
struct ChamferDifference<A : ISDF, B : ISDF> : ISDF
{
    /// The shape to cut from.
    A a;
    /// The shape to cut away.
    B b;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return -join(-a.dist(p), b.dist(p), radius, Joint.Chamfer);
    }
}
