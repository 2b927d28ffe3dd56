import isograd.attributes;
import isograd.light;

/// A sky of one colour.
struct UniformSky : IEnvironment
{
    [Color] [Range(0, 2)] [Limits(0, 1e30)] float3 color = float3(1);

    [Differentiable]
    float3 radiance(float3 direction)
    {
        return color;
    }
}

/// A sky whose colour is linear in the direction's height.
struct GradientSky : IEnvironment
{
    /// Straight up.
    [Color] [Range(0, 2)] [Limits(0, 1e30)] float3 top = float3(0.5, 0.7, 1);
    /// Straight down.
    [Color] [Range(0, 2)] [Limits(0, 1e30)] float3 bottom = float3(1);

    [Differentiable]
    float3 radiance(float3 direction)
    {
        return bottom + (top - bottom) * (0.5 + 0.5 * direction.y);
    }

    override float3 blurred(float3 direction, float angle)
    {
        // A linear function's mean is its value at the centroid.
        return radiance(direction * (0.5 + 0.5 * cos(angle)));
    }
}

#define ANCHORS_OF_lights_skies
#include "isograd/anchors.slangh"
