// What an author implements to make a material.
//
// Directions are unit vectors in the surface's frame, whose +z is the normal that points out of the solid, and both
// point away from the surface: `wo` to the viewer and `wi` to the light. So wo.z < 0 means "seen from inside".
// Densities are per solid angle.

import isograd.math;
import isograd.medium;
import isograd.texture;

/// A direction in which a path goes on.
struct BsdfSample : IDifferentiable
{
    float3 wi;
    /// eval / pdf. Zero ends the path.
    float3 weight;
    /// 0 for a mirror or clear glass, which `eval` and `pdf` leave out.
    no_diff float pdf;
    /// The index of refraction on the side of `wi` over that on the side of `wo`; 1 for a reflection.
    /// `weight` includes the 1 / eta^2 by which radiance changes.
    no_diff float eta;
}

/// A summary of a material at a point, for the preview and the denoiser.
struct Appearance : IDifferentiable
{
    float3 diffuse;
    /// The reflectance of the glossy part, seen head on.
    float3 specular;
    /// The share of light that passes through.
    float3 transmission;
    float roughness;
}

/// How one point of a surface scatters light. The default methods suit anything that is roughly matte.
interface IBsdf : IDifferentiable
{
    /// The BSDF times |wi.z|.
    [Differentiable]
    float3 eval(float3 wo, float3 wi);

    /// The density with which `sample` picks `wi`.
    float pdf(float3 wo, float3 wi)
    {
        return wo.z * wi.z > 0 ? abs(wi.z) / kPi : 0;
    }

    /// Picks a direction from three numbers in [0, 1): u.xy for the direction, u.z to choose among lobes.
    [Differentiable]
    BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let height = sqrt(1 - u.x);
        let wi = float3(sqrt(u.x) * float2(cos(2 * kPi * u.y), sin(2 * kPi * u.y)), wo.z < 0 ? -height : height);
        return { wi, eval(wo, wi) * (kPi / height), height / kPi, 1 };
    }

    [Differentiable]
    Appearance appearance()
    {
        let slanted = float3(0.6, 0, 0.8);
        return { eval(float3(0, 0, 1), slanted) * (kPi / slanted.z), float3(0), float3(0), 1 };
    }
}

/// A surface's look. It reads its textures once for each point, and gives the BSDF there.
interface IMaterial : IDifferentiable
{
    associatedtype Bsdf : IBsdf;

    [Differentiable]
    Bsdf bsdf(TexturePoint at);

    /// What fills the solid. A material that overrides this takes part in nesting: paths know when they are inside it.
    [Differentiable]
    Medium medium()
    {
        return Medium();
    }

    /// The BSDF where the medium outside has this index of refraction, and is not air.
    [Differentiable]
    Bsdf bsdfAgainst(TexturePoint at, float outsideIor)
    {
        return bsdf(at);
    }
}

#define ANCHORS_OF_material
#include "isograd/anchors.slangh"
