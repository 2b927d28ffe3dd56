// What fills a solid that light can enter.

import isograd.frame;
import isograd.math;
import isograd.sampling.warps;

/// A medium that is the same throughout. Its coefficients are per unit of length in the world, for each channel.
struct Medium : IDifferentiable
{
    /// The index of refraction.
    float ior = 1;
    float3 absorption = float3(0);
    float3 scattering = float3(0);
    /// The mean cosine of the angle by which scattering turns a ray.
    float anisotropy = 0;

    /// The share of light that goes this far undisturbed.
    [Differentiable]
    float3 transmittance(float distance)
    {
        return exp(-(absorption + scattering) * distance);
    }

    /// The density, per solid angle, of turning by an angle with this cosine (Henyey and Greenstein, "Diffuse Radiation
    /// in the Galaxy", 1941).
    [Differentiable]
    float phase(float cosine)
    {
        let g = anisotropy;
        let spread = max(1 + g * g - 2 * g * cosine, 1e-6);
        return (1 - g * g) / (4 * kPi * spread * root(spread));
    }

    /// Picks the direction in which a ray goes on, with the density `phase`.
    float3 samplePhase(float3 direction, float2 u)
    {
        // The inverse of the distribution, arranged so that it does not divide by g.
        let g = anisotropy;
        let even = 2 * u.x - 1;
        let bent = 1 + g * even;
        let cosine = (even + g) / bent + g * (1 - g * g) * (1 - even * even) / (2 * bent * bent);
        return Frame.around(direction).toWorld(float3(root(1 - cosine * cosine) * sampleCircle(u.y), cosine));
    }
}

#define ANCHORS_OF_medium
#include "isograd/anchors.slangh"
