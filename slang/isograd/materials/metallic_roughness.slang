import isograd.attributes;
import isograd.material;
import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.materials.metal;
import isograd.materials.plastic;
import isograd.math;
import isograd.texture;

/// Metal in some places and plastic in others, as in glTF and most game engines.
struct MetallicRoughness<C : ITexture, M : ITexture, R : ITexture> : IMaterial
{
    /// That of the metal, or of the plastic's base.
    [Default(0.5)] C color;
    /// 0 is `Plastic`, and 1 is `Metal`.
    [Default(0.5)] [Scalar] [Range(0, 1)] [Limits(0, 1)] M metallic;
    /// 0 is polished.
    [Default(0.3)] [Scalar] [Roughness("")] [Range(0, 1)] [Limits(0, 1)] R roughness;

    typealias Bsdf = MetallicRoughnessBsdf;

    [Differentiable]
    MetallicRoughnessBsdf bsdf(TexturePoint at)
    {
        let base = color.evaluate(at);
        let facets = Ggx.fromRoughness(luminance(roughness.evaluate(at)));
        return { MetalBsdf(base, facets, false), PlasticBsdf(base, headOnReflectance(1.5), 1, facets),
                 saturate(luminance(metallic.evaluate(at))) };
    }
}

struct MetallicRoughnessBsdf : IBsdf
{
    MetalBsdf metal;
    PlasticBsdf plastic;
    float metallic;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        return metallic * metal.eval(wo, wi) + (1 - metallic) * plastic.eval(wo, wi);
    }

    override float pdf(float3 wo, float3 wi)
    {
        return lerp(plastic.pdf(wo, wi), metal.pdf(wo, wi), metalChance());
    }

    [Differentiable]
    override BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let chance = no_diff metalChance();
        BsdfSample picked;
        if (u.z < chance)
            picked = metal.sample(wo, u);
        else
            picked = plastic.sample(wo, float3(u.xy, (u.z - chance) / (1 - chance)));
        if (picked.pdf == 0)
        {
            let share = u.z < chance ? metallic / chance : (1 - metallic) / (1 - chance);
            return { picked.wi, picked.weight * share, 0, 1 };
        }
        let density = no_diff pdf(wo, picked.wi);
        return { picked.wi, eval(wo, picked.wi) / max(density, 1e-12), density, 1 };
    }

    [Differentiable]
    override Appearance appearance()
    {
        let coated = plastic.appearance();
        return { (1 - metallic) * coated.diffuse, metallic * metal.color + (1 - metallic) * coated.specular, float3(0),
                 coated.roughness };
    }

    /// Never 0 or 1, so that `metallic` has a derivative at both ends.
    float metalChance()
    {
        return clamp(metallic, 0.02, 0.98);
    }
}

#define ANCHORS_OF_materials_metallic_roughness
#include "isograd/anchors.slangh"
