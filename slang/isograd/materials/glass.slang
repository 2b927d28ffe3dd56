import isograd.attributes;
import isograd.material;
import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.math;
import isograd.texture;

/// Clear, tinted or frosted glass.
struct Glass<R : ITexture, C : ITexture> : IMaterial
{
    /// The index of refraction: 1.33 for water, 2.42 for diamond.
    [Range(1, 2.5)] [Limits(0.1, 10)] float ior = 1.5;
    /// 0 is clear.
    [Default(0)] [Scalar] [Range(0, 1)] [Limits(0, 1)] R roughness;
    /// Tints light each time that it passes through the surface.
    [Default(1)] C color;

    typealias Bsdf = GlassBsdf;

    [Differentiable]
    GlassBsdf bsdf(TexturePoint at)
    {
        // Facets that do not bend light cannot blur it.
        let blur = abs(ior - 1) < 1e-3 ? 0 : luminance(roughness.evaluate(at));
        return { ior, color.evaluate(at), Ggx.fromRoughness(blur) };
    }
}

/// One reflection or refraction at GGX facets, with Fresnel's exact reflectance.
struct GlassBsdf : IBsdf
{
    float ior;
    float3 tint;
    Ggx facets;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        let light = seenFrom(wo, wi);
        let eta = etaFrom(wo);
        return weight(light, eta) * density(seenFrom(wo, wo), light, eta);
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
        let split = fresnel(cosine, eta);
        let reflects = u.z < split.reflectance;
        let light = reflects ? mirrored(view, facet) : (cosine / eta - split.cosine) * facet - view / eta;
        if (reflects != (light.z > 0))
            return { seenFrom(wo, light), float3(0), 0, 1 };

        // The share cancels against the chance of this choice, but its derivative does not.
        let share = reflects ? split.reflectance : 1 - split.reflectance;
        let pdf = facets.alpha == 0 ? 0 : share * facetDensity(view, light, facet, eta);
        return { seenFrom(wo, light), weight(light, eta) * (share * detach(1 / share)), detach(pdf),
                 reflects ? 1 : detach(eta) };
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
    float3 weight(float3 light, float eta)
    {
        return (light.z > 0 ? float3(1) : tint * (1 / (eta * eta))) * facets.masking(light);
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
