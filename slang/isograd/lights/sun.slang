import isograd.attributes;
import isograd.frame;
import isograd.light;
import isograd.math;
import isograd.sampling.warps;

/// The band on each side of a sun's rim, as a share of its solid angle.
static const float kRimBand = 0.2;

/// A light so far away that it shines on everything from the same direction.
struct SunLight : ILight
{
    /// Points at the sun. Its length does not matter.
    [Range(-1, 1)] float3 direction = float3(0.5, 0.8, 0.4);
    /// On a surface that faces the sun.
    [Color] [Range(0, 10)] [Limits(0, 1e30)] float3 irradiance = float3(3);
    /// The angular diameter in degrees, which softens shadows. The real sun's is 0.53.
    [Range(0, 20)] [Limits(0, 180)] float angle = 0;

    [Differentiable]
    LightSample sample(float3 receiver, no_diff float2 u)
    {
        let drop = oneMinusCosine();
        let toSun = Frame.around(unit(direction)).toWorld(sampleCone(u, drop));
        return { toSun, kInfinity, weight(drop), drop > 0 ? detach(1 / (2 * kPi * drop)) : 0 };
    }

    [Differentiable]
    override DistantLight along(float3 toSky)
    {
        // The squared chord is twice one minus the cosine, and stays precise for a tiny sun.
        let drop = oneMinusCosine();
        let chord = toSky - unit(direction);
        if (dot(chord, chord) >= 2 * drop * (1 + kRimBand))
            return { float3(0), 0 };
        // The rim is sharp, and has the derivative of a ramp across the band around it.
        let inside = 1 - dot(chord, chord) / (2 * drop);
        let coverage = (inside > 0 ? 1 : 0) + (inside < kRimBand ? (inside - detach(inside)) / (2 * kRimBand) : 0);
        let pdf = 1 / (2 * kPi * drop);
        return { weight(drop) * (pdf * coverage), detach(pdf) };
    }

    /// Of the angular radius. It is 0 for a sun so small that rounded directions could not tell it from a point.
    [Differentiable]
    float oneMinusCosine()
    {
        return angle < 0.01 ? 0 : 2 * square(sin(angle * (kPi / 720)));
    }

    /// Radiance times solid angle. It exceeds the irradiance, as the rim's light arrives at a slant.
    [Differentiable]
    float3 weight(float drop)
    {
        return irradiance * (2 / (2 - drop));
    }
}

#define ANCHORS_OF_lights_sun
#include "isograd/anchors.slangh"
