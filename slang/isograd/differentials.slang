// How a ray and its hit move from one pixel to the next (Igehy, "Tracing Ray Differentials", 1999), by `fwd_diff`.

import isograd.math;
import isograd.ray;
import isograd.sdf;
import isograd.texture;

/// The change of a ray for a step along the picture's x, and along its y.
struct RayDifferentials
{
    DRay dx;
    DRay dy;
}

/// Where a ray meets the plane through `point`. To first order a surface is its tangent plane, so the derivative of
/// this is the implicit rule dt = -df / (grad f . direction), for any shape.
[Differentiable]
float3 hitOnPlane(DRay ray, no_diff float3 point, no_diff float3 normal)
{
    let facing = dot(ray.direction, normal);
    // A grazing ray's footprint is long, but must stay finite.
    let bounded = abs(facing) > 1e-6 ? facing : 1e-6;
    return ray.at(dot(point - ray.origin, normal) / bounded);
}

/// How far a hit moves when its ray changes by `change`.
float3 hitChange(DRay ray, DRay change, float3 point, float3 normal)
{
    return fwd_diff(hitOnPlane)(diffPair(ray, change), point, normal).d;
}

[Differentiable]
float2 coordinatesAt<T : ISDF>(no_diff T shape, float3 p)
{
    return shape.coordinates(p).uv;
}

/// The footprint of a point that moves by `dpdx` and `dpdy` from pixel to pixel.
Footprint footprintOn<T : ISDF>(T shape, float3 p, float3 dpdx, float3 dpdy)
{
    return { dpdx, dpdy, fwd_diff(coordinatesAt<T>)(shape, diffPair(p, dpdx)).d,
             fwd_diff(coordinatesAt<T>)(shape, diffPair(p, dpdy)).d };
}

/// The direction after a mirror (eta = 1) or clear glass. `normal` faces the incoming ray.
[Differentiable]
float3 bend(float3 direction, float3 normal, no_diff float eta)
{
    let cosine = -dot(direction, normal);
    if (eta == 1)
        return direction + 2 * cosine * normal;
    return direction / eta + (cosine / eta - root(1 - (1 - square(cosine)) / square(eta))) * normal;
}

/// How that direction changes with the incoming one and with the normal.
float3 bendChange(float3 direction, float3 directionChange, float3 normal, float3 normalChange, float eta)
{
    return fwd_diff(bend)(diffPair(direction, directionChange), diffPair(normal, normalChange), eta).d;
}

#define ANCHORS_OF_differentials
#include "isograd/anchors.slangh"
