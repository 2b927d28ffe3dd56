import isograd.attributes;
import isograd.material;
import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.materials.ggx_albedo;
import isograd.math;
import isograd.texture;

/// A mirror or a rough metal.
struct Metal<C : ITexture, R : ITexture> : IMaterial
{
    /// The reflectance seen head on. It rises to white at a grazing angle.
    [Default(0.9)] C color;
    /// 0 is a mirror.
    [Default(0)] [Scalar] [Roughness("")] [Range(0, 1)] [Limits(0, 1)] R roughness;
    /// Adds the light that bounces among a rough surface's facets, without which it is dark.
    [OffAtZero] bool multiscatter = false;

    typealias Bsdf = MetalBsdf;

    [Differentiable]
    MetalBsdf bsdf(TexturePoint at)
    {
        return { color.evaluate(at), Ggx.fromRoughness(luminance(roughness.evaluate(at))), multiscatter };
    }
}

/// One reflection off GGX facets with Schlick's reflectance, on both sides of the surface.
struct MetalBsdf : IBsdf
{
    float3 color;
    Ggx facets;
    no_diff bool multiscatter = false;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        let view = seenFrom(wo, wo);
        let light = seenFrom(wo, wi);
        let facet = unit(view + light);
        return weight(view, light, facet) * density(view, light, facet);
    }

    override float pdf(float3 wo, float3 wi)
    {
        return density(seenFrom(wo, wo), seenFrom(wo, wi), unit(seenFrom(wo, wo) + seenFrom(wo, wi)));
    }

    [Differentiable]
    override BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let view = seenFrom(wo, wo);
        let facet = facets.sampleFacet(view, u.xy);
        let light = mirrored(view, facet);
        return { seenFrom(wo, light), weight(view, light, facet), detach(density(view, light, facet)), 1 };
    }

    [Differentiable]
    override Appearance appearance()
    {
        return { float3(0), color, float3(0), root(facets.alpha) };
    }

    [Differentiable]
    float3 weight(float3 view, float3 light, float3 facet)
    {
        var reflectance = color + (1 - color) * schlickWeight(dot(light, facet));
        // Light that bounces again is tinted again.
        if (multiscatter && !facets.isSmooth())
            reflectance *= 1 + color * (1 / mirrorAlbedo(facets, view.z) - 1);
        return reflectance * select(light.z > 0, facets.masking(light), 0);
    }

    [Differentiable]
    float density(float3 view, float3 light, float3 facet)
    {
        return facets.visibleDensity(view, facet) * select(light.z > 0, 0.25, 0);
    }
}

#define ANCHORS_OF_materials_metal
#include "isograd/anchors.slangh"
