// Shapes that rays meet in closed form.

import isograd.attributes;
import isograd.bounds;
import isograd.math;
import isograd.ray;
import isograd.sdf;
import isograd.shapes.geometry;

/// A ball. Its texture coordinates are longitude east of +z and latitude south, as arc lengths.
[Bulging]
struct Sphere : ISDF
{
    /// The distance from the centre to the surface.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        return radiusOf(p) - radius;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(float3(radius));
    }

    override Optional<float> intersect(DRay ray)
    {
        return firstCrossing(spanInBall(ray.origin, ray.direction, radius));
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        // Longitude has no derivative at a pole, so a point there stands a little to the front of it.
        let nearPole = 1e-6 * detach(radius) + 1e-15;
        let around = select(dot(p.xz, p.xz) > nearPole * nearPole, p.xz, float2(0, nearPole));
        let angles = float2(atan2(around.x, around.y), atan2(-p.y, norm(around)));
        return { radius * angles, true, 2 * kPi * detach(radius) };
    }
}

/// A box with its edges along the axes.
struct Box : ISDF
{
    /// The full lengths of the edges.
    [Range(0.1, 2)] [Limits(0, 1e30)] float3 size = float3(1, 1, 1);

    [Differentiable]
    float dist(float3 p)
    {
        return cornerDistance(fold(p) - size / 2);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(size / 2);
    }

    override Optional<float> intersect(DRay ray)
    {
        return firstCrossing(Bounds.centered(size / 2).clip(ray, Span(-kInfinity, kInfinity)));
    }
}

/// A cylinder along y, with flat ends.
struct Cylinder : ISDF
{
    /// The distance from the axis to the wall.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.5;
    /// The distance between the ends.
    [Range(0.1, 2)] [Limits(0, 1e30)] float height = 1;

    [Differentiable]
    float dist(float3 p)
    {
        return extruded(radiusOf(p.xz) - radius, p.y, height);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(float3(radius, height / 2, radius));
    }

    override Optional<float> intersect(DRay ray)
    {
        let wall = spanInBall(ray.origin.xz, ray.direction.xz, radius);
        let ends = (float2(-height, height) / 2 - ray.origin.y) * reciprocal(ray.direction).y;
        return firstCrossing(Span(max(wall.near, min(ends.x, ends.y)), min(wall.far, max(ends.x, ends.y))));
    }
}

/// The endless floor y = 0, solid below. Its texture coordinates are (x, z).
struct Plane : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return p.y;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds(float3(-kInfinity), float3(kInfinity, 0, kInfinity));
    }

    override Optional<float> intersect(DRay ray)
    {
        let approaches = ray.origin.y * ray.direction.y < 0;
        return approaches ? min(-ray.origin.y / ray.direction.y, kInfinity) : kInfinity;
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        return { p.xz, true, 0 };
    }
}

/// A ball that is stretched along the axes.
[Bulging]
struct Ellipsoid : ISDF
{
    /// The distances from the centre to the surface along x, y and z.
    [Range(0.1, 2)] [Limits(1e-6, 1e30)] float3 radii = float3(0.7, 0.45, 0.3);

    /// The distance to a convex solid is the greatest distance to a plane that touches it. Being a maximum, it does
    /// not change with that plane's normal to first order, so the search for the normal needs no derivative.
    [Differentiable]
    float dist(float3 p)
    {
        let normal = no_diff nearestNormal(p);
        return dot(normal, p) - norm(normal * radii);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    /// The normal is along p / (radii^2 + t), for the t at which radii * p / (radii^2 + t) has length 1. The
    /// reciprocal of that length is nearly linear in t, so Halley's method finds it in a few steps.
    float3 nearestNormal(float3 p)
    {
        let perSize = 1 / largest(radii);
        let r = radii * perSize;
        let q = max(abs(p) * perSize, 1e-7);
        // t counts from minus the least squared radius, which keeps every denominator above zero.
        let least = smallest(r * r);
        let excess = r * r - least;
        let floor = largest(r * q - excess);
        // `least` is the answer on the surface, and the last term is near it far away.
        var t = max(max(floor, least), length(r * q) - largest(excess));
        [ForceUnroll]
        for (int i = 0; i < 5; ++i)
        {
            let per = 1 / (excess + t);
            let v = r * q * per;
            let squared = dot(v, v);
            let perSlope = 1 / dot(v * v, per);
            let miss = sqrt(squared) - 1;
            let bend = 1.5 * miss * (dot(v * v, per * per) * squared * perSlope * perSlope - 1);
            t = max(t + miss * squared * perSlope / clamp(1 - bend, 0.25, 4), floor);
        }
        return normalize(select(p < 0, -q, q) / (excess + t));
    }

    override Optional<Bounds> bounds()
    {
        return Bounds.centered(radii);
    }

    override Optional<float> intersect(DRay ray)
    {
        return firstCrossing(spanInBall(ray.origin / radii, ray.direction / radii, 1));
    }
}

#define ANCHORS_OF_shapes_basic
#include "isograd/anchors.slangh"
