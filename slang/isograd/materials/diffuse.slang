import isograd.attributes;
import isograd.material;
import isograd.materials.ggx;
import isograd.math;
import isograd.sampling.warps;
import isograd.texture;

/// A matte surface, equally bright from every direction.
[NoMirror]
struct Diffuse<C : ITexture> : IMaterial
{
    /// The share of light that is reflected.
    [Default(0.5)] C color;

    typealias Bsdf = DiffuseBsdf;

    [Differentiable]
    DiffuseBsdf bsdf(TexturePoint at)
    {
        return { color.evaluate(at) };
    }
}

/// Lambert's law, on both sides of the surface.
struct DiffuseBsdf : IBsdf
{
    float3 color;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        return color * (max(seenFrom(wo, wi).z, 0) / kPi);
    }

    override float pdf(float3 wo, float3 wi)
    {
        return max(seenFrom(wo, wi).z, 0) / kPi;
    }

    [Differentiable]
    override BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let wi = no_diff sampleCosineHemisphere(u.xy);
        return { seenFrom(wo, wi), color, detach(wi.z) / kPi, 1 };
    }

    [Differentiable]
    override Appearance appearance()
    {
        return { color, float3(0), float3(0), 1 };
    }
}

#define ANCHORS_OF_materials_diffuse
#include "isograd/anchors.slangh"
