import isograd.attributes;
import isograd.material;
import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.math;
import isograd.sampling.warps;
import isograd.texture;

/// A clear coat over a matte base: plastic, paint, glaze or varnished wood.
[NoMirror]
struct Plastic<C : ITexture, R : ITexture> : IMaterial
{
    /// The base's colour.
    [Default(0.5)] C color;
    /// The coat's roughness. 0 is polished.
    [Default(0.2)] [Scalar] [Range(0, 1)] [Limits(0, 1)] R roughness;
    /// The coat's index of refraction. At 1 there is no coat.
    [Range(1, 2.5)] [Limits(1, 10)] float ior = 1.5;

    typealias Bsdf = PlasticBsdf;

    [Differentiable]
    PlasticBsdf bsdf(TexturePoint at)
    {
        // The grazing reflectance is 1 from the index of water up, and fades away with the coat below that.
        let headOn = headOnReflectance(ior);
        return { color.evaluate(at), headOn, min(50 * headOn, 1),
                 Ggx.fromRoughness(luminance(roughness.evaluate(at))) };
    }
}

/// GGX reflection with Schlick's reflectance, and a base that gets the light which the coat lets through, on the way
/// in and on the way out (Shirley et al., "A Practitioners' Assessment of Light Reflection Models", 1997).
struct PlasticBsdf : IBsdf
{
    float3 color;
    float headOn;
    float grazing;
    Ggx facets;

    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        return scatter(seenFrom(wo, wo), seenFrom(wo, wi)).value;
    }

    override float pdf(float3 wo, float3 wi)
    {
        return scatter(seenFrom(wo, wo), seenFrom(wo, wi)).density;
    }

    [Differentiable]
    override BsdfSample sample(float3 wo, no_diff float3 u)
    {
        let view = seenFrom(wo, wo);
        let chance = coatChance(view);
        var light = no_diff sampleCosineHemisphere(u.xy);
        if (u.z < chance)
        {
            light = mirrored(view, facets.sampleFacet(view, u.xy));
            if (facets.isSmooth())
                return { seenFrom(wo, light), float3(reflectance(schlickWeight(view.z)) / chance), 0, 1 };
        }
        let both = scatter(view, light);
        return { seenFrom(wo, light), both.value * (1 / max(both.density, 1e-12)), detach(both.density), 1 };
    }

    [Differentiable]
    override Appearance appearance()
    {
        return { color * (1 - headOn), float3(headOn), float3(0), root(facets.alpha) };
    }

    struct Scattering : IDifferentiable
    {
        float3 value;
        float density;
    }

    /// It has no branch, so that `eval`, `pdf` and `sample` share what they have in common once they are inlined.
    [Differentiable]
    Scattering scatter(float3 view, float3 anyLight)
    {
        let light = float3(anyLight.xy, larger(0, anyLight.z));
        let facet = unit(view + light);
        let coatDensity = facets.visibleDensity(view, facet) * select(light.z > 0, 0.25, 0);
        let coat = reflectance(schlickWeight(dot(view, facet))) * facets.masking(light) * coatDensity;

        // Light that the coat turns back inside tries again, so all of it leaves a white base in the end.
        // Schlick's weight has a mean of 1 / 21 over the hemisphere.
        let baseDensity = light.z / kPi;
        let base = passing(schlickWeight(view.z)) * passing(schlickWeight(light.z)) / passing(1.0 / 21) * baseDensity;
        let chance = coatChance(view);
        return { coat + color * base, chance * coatDensity + (1 - chance) * baseDensity };
    }

    [Differentiable]
    float reflectance(float weight)
    {
        return headOn + (grazing - headOn) * weight;
    }

    /// The share of light that gets through the coat. Tilted facets reflect a little more than a flat coat at
    /// middling angles, and the margin leaves room for that, so that no energy is gained.
    [Differentiable]
    float passing(float weight)
    {
        let margin = min(0.04 * facets.alpha, 0.003);
        return 1 - reflectance(weight + (1 - weight) * margin);
    }

    /// How often `sample` picks the coat. It has no derivative, and is never 1, so that a black base has a gradient.
    [Differentiable]
    float coatChance(float3 view)
    {
        let coat = reflectance(schlickWeight(view.z));
        // Highlights are much brighter than their share of the energy, so they get more than that share of samples.
        return detach(min(2 * coat / (2 * coat + (1 - coat) * max(largest(color), 0.01)), 0.9));
    }
}

#define ANCHORS_OF_materials_plastic
#include "isograd/anchors.slangh"
