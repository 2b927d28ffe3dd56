import isograd.attributes;
import isograd.light;
import isograd.math;

/// A light of no size that shines equally in all directions.
struct PointLight : ILight
{
    [Position] [Range(-10, 10)] float3 position = float3(0, 3, 0);
    /// The irradiance on a facing surface at a distance of 1.
    [Color] [Range(0, 100)] [Limits(0, 1e30)] float3 intensity = float3(10);

    [Differentiable]
    LightSample sample(float3 receiver, no_diff float2 u)
    {
        let toLight = position - receiver;
        let distance = norm(toLight);
        let nearness = distance > 1e-9 ? 1 / distance : 0;
        return { toLight * nearness, distance, intensity * (nearness * nearness), 0 };
    }
}

#define ANCHORS_OF_lights_point
#include "isograd/anchors.slangh"
