import isograd.attributes;
import isograd.material;
import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.materials.ggx_albedo;
import isograd.math;
import isograd.medium;
import isograd.texture;

/// Clear, tinted or frosted glass, or anything else that light enters: water, wine, jade, fog.
struct Glass<R : ITexture, C : ITexture> : IMaterial
{
    /// The index of refraction: 1.33 for water, 2.42 for diamond.
    [Range(1, 2.5)] [Limits(0.1, 10)] float ior = 1.5;
    /// 0 is clear.
    [Default(0)] [Scalar] [Roughness("ior")] [Range(0, 1)] [Limits(0, 1)] R roughness;
    /// Tints light each time that it passes through the surface.
    [Default(1)] C color;
    /// How fast light is lost inside, per unit of length.
    [Range(0, 10)] [Limits(0, 1e30)] [OffAtZero] float3 absorption = float3(0);
    /// How often light is scattered inside, per unit of length.
    [Range(0, 20)] [Limits(0, 1e30)] [OffAtZero] float3 scattering = float3(0);
    /// The mean cosine of the turn at each scattering: above 0 is forwards.
    [Range(-0.9, 0.9)] [Limits(-0.99, 0.99)] [OffAtZero] float anisotropy = 0;
    /// Adds the light that bounces among a rough surface's facets, without which it is dark.
    [OffAtZero] bool multiscatter = false;

    typealias Bsdf = GlassBsdf;

    [Differentiable]
    GlassBsdf bsdf(TexturePoint at)
    {
        return bsdfAgainst(at, 1);
    }

    [Differentiable]
    override GlassBsdf bsdfAgainst(TexturePoint at, float outsideIor)
    {
        // Facets that do not bend light cannot blur it.
        let ratio = ior / outsideIor;
        let blur = abs(ratio - 1) < 1e-3 ? 0 : luminance(roughness.evaluate(at));
        return { ratio, color.evaluate(at), Ggx.fromRoughness(blur), multiscatter };
    }

    [Differentiable]
    override Medium medium()
    {
        return { ior, absorption, scattering, anisotropy };
    }
}

/// One reflection or refraction at GGX facets, with Fresnel's exact reflectance.
struct GlassBsdf : IBsdf
{
    /// The index inside over that outside.
    float ior;
    float3 tint;
    Ggx facets;
    no_diff bool multiscatter = false;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        let light = seenFrom(wo, wi);
        let eta = etaFrom(wo);
        let view = seenFrom(wo, wo);
        return weight(view, light, eta) * density(view, light, eta);
    }

    override float pdf(float3 wo, float3 wi)
    {
        return density(seenFrom(wo, wo), seenFrom(wo, wi), etaFrom(wo));
    }

    [Differentiable]
    override BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let view = seenFrom(wo, wo);
        let eta = etaFrom(wo);
        let facet = facets.sampleFacet(view, u.xy);
        let cosine = dot(view, facet);
        let split = steadyFresnel(cosine, eta, facets.alpha == 0 ? 0.12f : 0.0f);
        // Little passes at a grazing angle, but that changes fast. Its derivative needs more than its share of samples.
        let chance = detach(facets.isSmooth() && eta > 1 ? min(split.reflectance, 0.5) : split.reflectance);
        let reflects = u.z < chance;
        let light = reflects ? mirrored(view, facet) : (cosine / eta - split.cosine) * facet - view / eta;
        if (reflects != (light.z > 0))
            return { seenFrom(wo, light), float3(0), 0, 1 };

        // The share mostly cancels against the chance of this choice, but its derivative does not.
        let share = reflects ? split.reflectance : 1 - split.reflectance;
        let pdf = facets.alpha == 0 ? 0 : share * facetDensity(view, light, facet, eta);
        return { seenFrom(wo, light), weight(view, light, eta) * (share / (reflects ? chance : 1 - chance)),
                 detach(pdf), reflects ? 1 : detach(eta) };
    }

    [Differentiable]
    override Appearance appearance()
    {
        let reflectance = headOnReflectance(ior);
        return { float3(0), float3(reflectance), tint * (1 - reflectance), root(facets.alpha) };
    }

    [Differentiable]
    float etaFrom(no_diff float3 wo)
    {
        return wo.z < 0 ? 1 / ior : ior;
    }

    [Differentiable]
    float3 weight(float3 view, float3 light, float eta)
    {
        var kept = facets.masking(light);
        if (multiscatter && !facets.isSmooth())
            kept /= glassAlbedo(facets, view.z, eta);
        return (light.z > 0 ? float3(1) : tint * (1 / (eta * eta))) * kept;
    }

    [Differentiable]
    float density(float3 view, float3 light, float eta)
    {
        if (facets.isSmooth())
            return 0;
        let reflects = light.z > 0;
        let halfway = unit(view + light * (reflects ? 1 : eta));
        let facet = halfway.z < 0 ? -halfway : halfway;
        let cosine = dot(view, facet);
        if (cosine <= 0 || dot(light, facet) * light.z <= 0)
            return 0;
        let reflectance = fresnel(cosine, eta).reflectance;
        return (reflects ? reflectance : 1 - reflectance) * facetDensity(view, light, facet, eta);
    }

    /// The density of `light`, once it is decided whether the ray is reflected or refracted.
    [Differentiable]
    float facetDensity(float3 view, float3 light, float3 facet, float eta)
    {
        let near = dot(view, facet);
        let far = dot(light, facet);
        let spread = light.z > 0 ? 0.25 : -near * far * eta * eta / max(square(near + eta * far), 1e-12);
        return facets.visibleDensity(view, facet) * spread;
    }
}

#define ANCHORS_OF_materials_glass
#include "isograd/anchors.slangh"
