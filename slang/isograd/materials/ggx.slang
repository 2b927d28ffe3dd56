import isograd.math;
import isograd.sampling.warps;

/// The direction as it is seen from the side of the surface that `wo` is on, so that `wo` itself points up.
[Differentiable]
float3 seenFrom(no_diff float3 wo, float3 w)
{
    return float3(w.xy, wo.z < 0 ? -w.z : w.z);
}

/// The mirror image of `w` about a normal.
[Differentiable]
float3 mirrored(float3 w, float3 normal)
{
    return 2 * dot(w, normal) * normal - w;
}

/// A rough surface as a field of tiny mirrors, with separable Smith masking (Walter et al., "Microfacet Models for
/// Refraction through Rough Surfaces", 2007). `wo` and the facets' normals point up.
struct Ggx : IDifferentiable
{
    /// 0 if the surface is smooth.
    float alpha;

    [Differentiable]
    static Ggx fromRoughness(float roughness)
    {
        // A narrower lobe would be lost in the rounding of directions.
        return { roughness > 0 ? clamp(roughness * roughness, 1e-3, 1) : 0 };
    }

    [Differentiable]
    bool isSmooth()
    {
        return alpha == 0;
    }

    /// The share of the facets turned to `w` that it sees.
    [Differentiable]
    float masking(float3 w)
    {
        return abs(w.z) / projectedArea(w);
    }

    /// The density with which `sampleFacet` picks this normal, divided by dot(wo, facet). 0 for a smooth surface.
    [Differentiable]
    float visibleDensity(float3 wo, float3 facet)
    {
        let peak = alpha / max(dot(facet.xy, facet.xy) + square(alpha * facet.z), 1e-7);
        return peak * peak / (kPi * projectedArea(wo));
    }

    /// Picks a normal among those that `wo` sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical
    /// Caps", 2023).
    [Differentiable]
    float3 sampleFacet(float3 wo, no_diff float2 u)
    {
        if (isSmooth())
            return float3(0, 0, 1);
        let stretched = unit(float3(alpha * wo.xy, wo.z));
        let around = sampleCone(u, 1 + stretched.z).xy + stretched.xy;
        return unit(float3(alpha * around, (1 - u.x) * (1 + stretched.z)));
    }

    /// The area of the facets turned to `w`, seen from there, for each unit of the surface's area.
    [Differentiable]
    float projectedArea(float3 w)
    {
        return max((abs(w.z) + norm(float3(alpha * w.xy, w.z))) / 2, 1e-9);
    }
}

#define ANCHORS_OF_materials_ggx
#include "isograd/anchors.slangh"
