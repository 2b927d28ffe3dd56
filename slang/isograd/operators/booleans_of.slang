// Any number of shapes as one. Each equals its operator of two shapes, applied from the first part to the last.

import isograd.attributes;
import isograd.operators.joints;
import isograd.operators.parts;
import isograd.sdf;

/// All parts together.
struct UnionOf<P : IParts> : ISDF
{
    /// The shapes to join.
    [Pruned("")] P parts;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, 0, Joint.Sharp, Combination.Union);
    }
}

/// What all parts have in common.
struct IntersectionOf<P : IParts> : ISDF
{
    /// The shapes to intersect.
    P parts;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, 0, Joint.Sharp, Combination.Intersection);
    }
}

/// The first part with all others cut out of it.
struct DifferenceOf<P : IParts> : ISDF
{
    /// The shape to cut from, then those to cut away.
    P parts;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, 0, Joint.Sharp, Combination.Difference);
    }
}

/// All parts together, with a fillet where they meet.
struct SmoothUnionOf<P : IParts> : ISDF
{
    /// The shapes to join.
    [Pruned("radius")] P parts;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Smooth, Combination.Union);
    }
}

/// What all parts have in common, with a fillet where they meet.
struct SmoothIntersectionOf<P : IParts> : ISDF
{
    /// The shapes to intersect.
    P parts;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Smooth, Combination.Intersection);
    }
}

/// The first part with all others cut out of it, with a fillet where they meet.
struct SmoothDifferenceOf<P : IParts> : ISDF
{
    /// The shape to cut from, then those to cut away.
    P parts;
    /// How far the fillet reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Smooth, Combination.Difference);
    }
}

/// All parts together, with a bevel where they meet.
struct ChamferUnionOf<P : IParts> : ISDF
{
    /// The shapes to join.
    P parts;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Chamfer, Combination.Union);
    }
}

/// What all parts have in common, with a bevel where they meet.
struct ChamferIntersectionOf<P : IParts> : ISDF
{
    /// The shapes to intersect.
    P parts;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Chamfer, Combination.Intersection);
    }
}

/// The first part with all others cut out of it, with a bevel where they meet.
struct ChamferDifferenceOf<P : IParts> : ISDF
{
    /// The shape to cut from, then those to cut away.
    P parts;
    /// How far the bevel reaches from the seam.
    [Range(0, 0.5)] [Limits(0, 1e30)] float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Chamfer, Combination.Difference);
    }
}
