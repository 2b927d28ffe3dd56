// What an author implements to make a light or a sky.
//
// Directions are unit vectors in the world and point towards the light. Densities are per solid angle.

import isograd.math;

/// Light that reaches a point from one direction, unless something is in the way.
struct LightSample : IDifferentiable
{
    float3 direction;
    /// `kInfinity` for a sun or a sky.
    float distance;
    /// Radiance / pdf, or the irradiance on a facing surface if the light has no size.
    float3 weight;
    /// 0 if the light has no size, so that no ray can find it by chance.
    no_diff float pdf;
}

/// What a ray that leaves the scene sees of a light, and the density with which `sample` picks that direction.
/// Just outside a sharp rim, a light can give a density and a radiance of 0 that has the rim's derivative, as a sun
/// does.
struct DistantLight : IDifferentiable
{
    float3 radiance;
    no_diff float pdf;
}

/// A light that is not an object.
interface ILight : IDifferentiable
{
    /// Picks a direction from two numbers in [0, 1).
    [Differentiable]
    LightSample sample(float3 receiver, no_diff float2 u);

    /// Only a distant light with a size needs this.
    [Differentiable]
    DistantLight along(float3 direction)
    {
        return { float3(0), 0 };
    }
}

/// The sky. Only `radiance` is required; a sky with small bright spots should also override the rest.
interface IEnvironment : IDifferentiable
{
    [Differentiable]
    float3 radiance(float3 direction);

    /// Whether light sampling includes the sky, by `sample`. BSDF sampling alone suits a smooth sky better.
    bool isSampled()
    {
        return false;
    }

    /// Picks a direction from two numbers in [0, 1).
    float3 sample(float2 u)
    {
        let y = 1 - 2 * u.x;
        let around = root(1 - y * y) * float2(cos(2 * kPi * u.y), sin(2 * kPi * u.y));
        return float3(around.x, y, around.y);
    }

    float pdf(float3 direction)
    {
        return 1 / (4 * kPi);
    }

    /// The radiance averaged over a cone of this half angle, in radians. The preview lights with it.
    float3 blurred(float3 direction, float angle)
    {
        return radiance(direction);
    }
}

#define ANCHORS_OF_light
#include "isograd/anchors.slangh"
