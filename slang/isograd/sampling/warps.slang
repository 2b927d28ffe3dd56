// Maps from two numbers in [0, 1) to points and directions, and weights for combining ways of sampling.

import isograd.math;

/// The point of the unit circle that lies this share of a turn from -x. Devices are most precise for angles near 0.
float2 sampleCircle(float u)
{
    let angle = (2 * u - 1) * kPi;
    return float2(cos(angle), sin(angle));
}

/// Uniform on the unit disc.
float2 sampleDisc(float2 u)
{
    return sqrt(u.x) * sampleCircle(u.y);
}

/// A direction about +z with density z / pi. z is never 0.
float3 sampleCosineHemisphere(float2 u)
{
    return float3(sampleDisc(u), sqrt(1 - u.x));
}

/// A direction about +z with density 1 / (2 pi oneMinusCosine). A float cannot hold the cosine of a tiny cone itself.
[Differentiable]
float3 sampleCone(no_diff float2 u, float oneMinusCosine)
{
    let drop = u.x * oneMinusCosine;
    let around = no_diff sampleCircle(u.y);
    return float3(root(drop * (2 - drop)) * around, 1 - drop);
}

/// The weight of a sample drawn with density `chosen` that another way would draw with density `other` (Veach and
/// Guibas, "Optimally Combining Sampling Techniques for Monte Carlo Rendering", 1995). It is 1 if `other` is 0.
float powerHeuristic(float chosen, float other)
{
    // The ratio is squared, since the densities' own squares may overflow.
    let ratio = min(min(other, kInfinity) / clamp(chosen, 1 / kInfinity, kInfinity), 1e18);
    return 1 / (1 + ratio * ratio);
}

#define ANCHORS_OF_sampling_warps
#include "isograd/anchors.slangh"
