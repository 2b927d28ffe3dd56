// Shapes with an axis or a centre line.

import isograd.attributes;
import isograd.bounds;
import isograd.math;
import isograd.profiles.curved;
import isograd.profiles.polygons;
import isograd.sdf;
import isograd.shapes.geometry;

/// A ring around y.
struct Torus : ISDF
{
    /// The radius of the tube's centre line.
    [Range(0.2, 2)] [Limits(0, 1e30)] float major = 0.5;
    /// The radius of the tube.
    [Range(0.02, 0.5)] [Limits(0, 1e30)] float minor = 0.2;

    [Differentiable]
    float dist(float3 p)
    {
        return radiusOf(revolved(p) - float2(major, 0)) - minor;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(float3(major, 0, major) + minor);
    }
}

/// Part of a ring, with round ends. It stands in the xy plane like an arch.
struct CappedTorus : ISDF
{
    /// The radius of the tube's centre line.
    [Range(0.2, 2)] [Limits(0, 1e30)] float major = 0.5;
    /// The radius of the tube.
    [Range(0.02, 0.5)] [Limits(0, 1e30)] float minor = 0.15;
    /// The angle between the ends, in degrees.
    [Range(20, 360)] [Limits(0, 360)] float angle = 240;

    [Differentiable]
    float dist(float3 p)
    {
        return radiusOf(float3(p.z, arcOffset(p.xy, major, angle, 0))) - minor;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A flat bar that is bent around z, with two straight legs. It opens towards +y.
struct Horseshoe : ISDF
{
    /// The radius of the bend's centre line.
    [Range(0.2, 1)] [Limits(0, 1e30)] float radius = 0.4;
    /// How far the bar is bent, in degrees. At 180 the legs are parallel.
    [Range(60, 270)] [Limits(0, 360)] float angle = 200;
    /// The length of each leg.
    [Range(0, 1)] [Limits(0, 1e30)] float legs = 0.5;
    /// The bar's size in the xy plane.
    [Range(0.02, 0.4)] [Limits(0, 1e30)] float thickness = 0.15;
    /// The bar's size along z.
    [Range(0.05, 1)] [Limits(0, 1e30)] float depth = 0.3;

    [Differentiable]
    float dist(float3 p)
    {
        return extruded(radiusOf(arcOffset(float2(p.x, -p.y), radius, angle, legs)) - thickness / 2, p.z, depth);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A cone along y, pointed or cut off. The origin is halfway up.
struct Cone : ISDF
{
    /// The radius of the base.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.5;
    /// The radius of the top; 0 makes a point.
    [Range(0, 2)] [Limits(0, 1e30)] float topRadius = 0;
    /// The distance from the base to the top.
    [Range(0.1, 2)] [Limits(0, 1e30)] float height = 1;

    [Differentiable]
    float dist(float3 p)
    {
        let section : Trapezoid = { 2 * radius, 2 * topRadius, height };
        return section.dist(revolved(p));
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// The part of a ball inside a cone. Its tip is at the origin and it opens towards +y.
struct SolidAngle : ISDF
{
    /// The radius of the ball.
    [Range(0.2, 2)] [Limits(0, 1e30)] float radius = 0.8;
    /// The cone's full opening, in degrees.
    [Range(20, 340)] [Limits(0, 359)] float angle = 80;

    [Differentiable]
    float dist(float3 p)
    {
        let section : Sector = { radius, angle };
        return section.dist(revolved(p));
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A cylinder with round edges, along y.
struct RoundedCylinder : ISDF
{
    /// The distance from the axis to the wall.
    [Range(0.2, 2)] [Limits(0, 1e30)] float radius = 0.5;
    /// The distance between the ends.
    [Range(0.4, 2)] [Limits(0, 1e30)] float height = 0.8;
    /// The radius of the edges, which takes nothing from the sizes.
    [Range(0, 0.2)] [Limits(0, 1e30)] float rounding = 0.12;

    [Differentiable]
    float dist(float3 p)
    {
        return extruded(radiusOf(p.xz) - radius + rounding, p.y, height - 2 * rounding) - rounding;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A rod with round ends: all points near a line segment.
struct Capsule : ISDF
{
    /// The centre of one end.
    [Position] [Range(-1, 1)] float3 start = float3(0, -0.35, 0);
    /// The centre of the other end.
    [Position] [Range(-1, 1)] float3 end = float3(0, 0.35, 0);
    /// The distance from the segment to the surface.
    [Range(0.05, 1)] [Limits(0, 1e30)] float radius = 0.3;

    [Differentiable]
    float dist(float3 p)
    {
        // The distance is least at this point of the axis, so to first order its movement changes nothing.
        let axis = end - start;
        let nearest = detach(saturate(dot(p - start, axis) / max(dot(axis, axis), 1e-18)));
        return radiusOf(p - start - nearest * axis) - radius;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// Two balls and the cone that touches both: a limb, a horn or a drop.
struct RoundCone : ISDF
{
    /// The centre of the first ball.
    [Position] [Range(-1, 1)] float3 start = float3(0, -0.25, 0);
    /// The centre of the second ball.
    [Position] [Range(-1, 1)] float3 end = float3(0, 0.45, 0);
    /// The radius of the first ball.
    [Range(0.05, 1)] [Limits(0, 1e30)] float startRadius = 0.4;
    /// The radius of the second ball.
    [Range(0.05, 1)] [Limits(0, 1e30)] float endRadius = 0.2;

    [Differentiable]
    float dist(float3 p)
    {
        // As for the capsule, which ball is the nearest needs no derivative.
        let nearest = no_diff nearestBall(p - start, end - start);
        return radiusOf(p - lerp(start, end, nearest)) - lerp(startRadius, endRadius, nearest);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    /// The solid is swept by a growing ball. The one nearest to `p` is where the wall's normal meets the axis.
    float nearestBall(float3 p, float3 axis)
    {
        let growth = endRadius - startRadius;
        let wallSquared = dot(axis, axis) - growth * growth;
        if (wallSquared <= kTinySquare)
            return growth > 0 ? 1 : 0;
        return saturate((dot(p, axis) + growth * length(cross(p, axis)) * rsqrt(wallSquared)) / dot(axis, axis));
    }
}

#define ANCHORS_OF_shapes_round
#include "isograd/anchors.slangh"
