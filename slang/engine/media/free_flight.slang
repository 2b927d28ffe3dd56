// How far a ray gets in a medium before it scatters. Absorption ends no path; it only dims it.

import isograd;
import engine.scene.tables;

/// A ray's way from its origin to its hit, or to where it scatters before that.
struct Flight
{
    bool scatters = false;
    float length = 0;
    /// The density of scattering there, or the probability of getting through.
    float pdf = 1;
    /// The medium's transmittance, times its scattering if the ray scatters, over `pdf`.
    float3 weight = float3(1);
}

/// The length of a ray that lies in an object's medium, if its next hit is at `t`.
float lengthIn(int medium, float t)
{
    // A ray that never leaves a bounded solid has slipped out of it by rounding.
    return t < kInfinity ? t : shapeBounds(medium).isEndless() ? 1e6 * sceneHeader[0].typicalSize : 0;
}

/// The densities with which flights are sampled: those of the channels, mixed by what a path still carries of each.
struct FlightSampler
{
    float3 rates;
    float3 mix;

    static FlightSampler of(float3 rates, float3 throughput)
    {
        let carried = abs(throughput) + 0.01 * largest(abs(throughput)) + 1e-30;
        return { rates, carried / dot(carried, float3(1)) };
    }

    /// The probability of getting so far.
    float survival(float length)
    {
        return dot(mix, exp(-rates * length));
    }

    Flight sample(Medium medium, float length, float2 u)
    {
        let rate = u.y < mix.x ? rates.x : u.y < mix.x + mix.y ? rates.y : rates.z;
        let depth = -log(1 - u.x);
        let scatters = depth < rate * length;
        let flown = scatters ? depth / rate : length;
        let pdf = max(dot(mix, exp(-rates * flown) * (scatters ? rates : float3(1))), 1e-30);
        return { scatters, flown, pdf, flightValue(medium, flown, scatters) / pdf };
    }
}

[Differentiable]
float3 flightValue(Medium medium, float length, bool scatters)
{
    return medium.transmittance(length) * (scatters ? medium.scattering : float3(1));
}
