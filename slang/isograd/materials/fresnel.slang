// How much light a smooth boundary reflects. Cosines are those of the incoming ray, and not negative.

import isograd.math;

/// What becomes of a ray at the boundary of a clear medium.
struct Refraction : IDifferentiable
{
    /// The share that is reflected: 1 beyond the critical angle.
    float reflectance;
    /// The cosine of the ray that passes.
    float cosine;
}

/// Fresnel's equations for unpolarised light. `eta` is the index of the far side over that of the near side.
[Differentiable]
Refraction fresnel(float cosine, float eta)
{
    return steadyFresnel(cosine, eta, 0);
}

/// The same values, with derivatives that are smoothed where the passing ray's cosine is below `nearCritical`.
[Differentiable]
Refraction steadyFresnel(float cosine, float eta, no_diff float nearCritical)
{
    let squared = 1 - (1 - cosine * cosine) / (eta * eta);
    var passing = root(squared);
    if (passing <= 0)
        return { 1, 0 };
    // The root's slope has no bound at the critical angle. This one is as much in all, and falls to 0 there.
    if (passing < nearCritical && eta < 1)
        passing = detach(passing) + (squared - detach(squared)) * (1.5 * detach(passing) / square(nearCritical));
    let perpendicular = (cosine - eta * passing) / (cosine + eta * passing);
    let parallel = (eta * cosine - passing) / (eta * cosine + passing);
    return { (square(perpendicular) + square(parallel)) / 2, passing };
}

/// The reflectance of a clear medium in air, seen head on.
[Differentiable]
float headOnReflectance(float ior)
{
    return square((ior - 1) / (ior + 1));
}

/// How far the reflectance has risen from its head-on value to its grazing one (Schlick, "An Inexpensive BRDF Model
/// for Physically-based Rendering", 1994).
[Differentiable]
float schlickWeight(float cosine)
{
    let rest = saturate(1 - cosine);
    return square(square(rest)) * rest;
}

#define ANCHORS_OF_materials_fresnel
#include "isograd/anchors.slangh"
