// Light sampling for next-event estimation, and the MIS weights of light that a BSDF sample finds instead (multiple
// importance sampling; Veach and Guibas, 1995). An emitter is a light, the sky or an area light. See docs/theory.md.

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.area_lights;
import scene_features;
import scene_types;

/// A sample of one emitter; its weight and density include the probability of choosing that one.
struct EmitterSample : IDifferentiable
{
    /// For an area light, the distance is to its box, and the weight lacks the radiance, which the shadow ray finds.
    LightSample light;
    /// `kNoObject` unless it is an area light.
    no_diff int lightObject;
}

/// Slang finds the derivatives of a user's type, whose module is not imported here, only by way of the interface.
[Differentiable]
float3 radianceOf<E : IEnvironment>(E sky, float3 direction)
{
    return sky.radiance(direction);
}

bool isSkySampled()
{
    return loadEnvironment(Fixed.at(sceneHeader[0].environmentQuad)).isSampled();
}

/// Whether there is any emitter to sample. The compiler knows the answer.
bool hasEmitters()
{
    return kHasLights || kHasAreaLights || isSkySampled();
}

/// One look-up in the alias table.
uint chooseEmitter(float u)
{
    let count = sceneHeader[0].emitterCount;
    let column = min(uint(u * count), count - 1);
    return u * count - column < emitters[column].aliasThreshold ? column : emitters[column].alias;
}

[Differentiable]
EmitterSample sampleEmitter<S : IParameters>(S source, float3 receiver, no_diff float3 u)
{
    let index = chooseEmitter(u.z);
    let emitter = emitters[index];
    var light = LightSample(float3(0, 1, 0), kInfinity, float3(0), 0);
    if (kHasAreaLights && emitter.object != kNoObject)
    {
        let sampled = sampleAreaLight(emitter, detach(receiver), u.xy);
        light = { sampled.direction, sampled.distance, float3(sampled.pdf > 0 ? 1 / sampled.pdf : 0), sampled.pdf };
    }
    else if (kHasLights && index < sceneHeader[0].lightCount)
    {
        light = sampleLight(emitter.lightType, source.record(emitter.lightQuad), receiver, u.xy);
    }
    else if (isSkySampled())
    {
        let fixedSky = no_diff loadEnvironment(Fixed.at(sceneHeader[0].environmentQuad));
        let direction = no_diff fixedSky.sample(u.xy);
        let pdf = no_diff fixedSky.pdf(direction);
        let radiance = radianceOf(loadEnvironment(source.record(sceneHeader[0].environmentQuad)), direction);
        light = { direction, kInfinity, radiance * (pdf > 0 ? 1 / pdf : 0), pdf };
    }
    let probability = max(emitter.probability, 1e-30);
    return { LightSample(light.direction, light.distance, light.weight / probability, light.pdf * probability),
             emitter.object };
}

/// The MIS weight of a BSDF sample that reaches an emitter. `bsdfPdf` is 0 for a camera ray or a specular bounce, which
/// light sampling cannot produce, and whose weight is therefore 1.
float bsdfMisWeight(float bsdfPdf, float lightPdf)
{
    return bsdfPdf > 0 && lightPdf > 0 ? powerHeuristic(bsdfPdf, lightPdf) : 1;
}

/// That weight for a ray that hits an object.
float areaLightMisWeight(int object, DRay ray, float bsdfPdf)
{
    let index = objects[object].emitter;
    if (!kHasAreaLights || index < 0)
        return 1;
    return bsdfMisWeight(bsdfPdf, emitters[index].probability * areaLightPdf(emitters[index], ray));
}

/// The sky's radiance along a ray that leaves the scene, times its MIS weight.
[Differentiable]
float3 skyRadiance<S : IParameters>(S source, float3 direction, no_diff float bsdfPdf)
{
    let fixedSky = no_diff loadEnvironment(Fixed.at(sceneHeader[0].environmentQuad));
    var misWeight = 1.0;
    if (isSkySampled())
        misWeight = no_diff bsdfMisWeight(bsdfPdf, emitters[sceneHeader[0].lightCount].probability *
                                                   no_diff fixedSky.pdf(detach(direction)));
    return misWeight * radianceOf(loadEnvironment(source.record(sceneHeader[0].environmentQuad)), direction);
}

/// The same for one light, such as a sun with a size.
[Differentiable]
float3 distantLightRadiance<S : IParameters>(S source, uint index, float3 direction, no_diff float bsdfPdf)
{
    let seen = lightAlong(emitters[index].lightType, source.record(emitters[index].lightQuad), direction);
    return seen.radiance * no_diff bsdfMisWeight(bsdfPdf, emitters[index].probability * seen.pdf);
}

/// Whether a light whose own samples have this density sends photons: up to about 11 degrees across.
bool isSmallLight(float pdf)
{
    return pdf == 0 || pdf > 35;
}

/// The sum of those over the sky and the lights.
float3 escapedRadiance(float3 direction, float bsdfPdf, bool skipsSmallLights)
{
    var radiance = skyRadiance(Fixed.at(0), direction, bsdfPdf);
    for (uint index = 0; kHasLights && index < sceneHeader[0].lightCount; ++index)
    {
        let seen = lightAlong(emitters[index].lightType, Fixed.at(emitters[index].lightQuad), direction);
        if (!skipsSmallLights || !isSmallLight(seen.pdf))
            radiance += seen.radiance * bsdfMisWeight(bsdfPdf, emitters[index].probability * seen.pdf);
    }
    return radiance;
}
