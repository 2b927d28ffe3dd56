// Choosing a source of light for a path to aim at, and weighing the light that it finds by chance against that
// (multiple importance sampling; Veach and Guibas, 1995).

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.area_lights;
import scene_features;
import scene_types;

/// A sample of one emitter; its weight and density include the chance of choosing that one.
struct EmitterSample : IDifferentiable
{
    /// For a lamp, the distance is that of its box, and the weight lacks the radiance of the point that the ray hits.
    LightSample light;
    no_diff int lamp;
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

/// Whether there is anything to aim at. The compiler knows the answer.
bool hasEmitters()
{
    return kHasLights || kHasLamps || isSkySampled();
}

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
    if (kHasLamps && emitter.object != kNoObject)
    {
        let aim = aimAtLamp(emitter, detach(receiver), u.xy);
        light = { aim.direction, aim.distance, float3(aim.pdf > 0 ? 1 / aim.pdf : 0), aim.pdf };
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
    let chance = max(emitter.probability, 1e-30);
    return { LightSample(light.direction, light.distance, light.weight / chance, light.pdf * chance), emitter.object };
}

/// The share that a ray keeps of what it finds, given the densities of the BSDF that picked it (0 for a camera, a
/// mirror or clear glass, whose rays keep all) and of aiming.
float chanceShare(float bsdfPdf, float aimPdf)
{
    return bsdfPdf > 0 && aimPdf > 0 ? powerHeuristic(bsdfPdf, aimPdf) : 1;
}

/// That share for a ray that hits an object.
float lampShare(int object, DRay ray, float bsdfPdf)
{
    let index = objects[object].emitter;
    if (!kHasLamps || index < 0)
        return 1;
    return chanceShare(bsdfPdf, emitters[index].probability * lampPdf(emitters[index], ray));
}

/// What a ray keeps of the sky.
[Differentiable]
float3 skyLight<S : IParameters>(S source, float3 direction, no_diff float bsdfPdf)
{
    let fixedSky = no_diff loadEnvironment(Fixed.at(sceneHeader[0].environmentQuad));
    var share = 1.0;
    if (isSkySampled())
        share = no_diff chanceShare(bsdfPdf, emitters[sceneHeader[0].lightCount].probability *
                                                 no_diff fixedSky.pdf(detach(direction)));
    return share * radianceOf(loadEnvironment(source.record(sceneHeader[0].environmentQuad)), direction);
}

/// What a ray that leaves the scene keeps of one light, such as a sun with a size.
[Differentiable]
float3 distantLight<S : IParameters>(S source, uint index, float3 direction, no_diff float bsdfPdf)
{
    let seen = lightAlong(emitters[index].lightType, source.record(emitters[index].lightQuad), direction);
    return seen.radiance * no_diff chanceShare(bsdfPdf, emitters[index].probability * seen.pdf);
}

/// All that a ray keeps when it leaves the scene.
float3 escapedLight(float3 direction, float bsdfPdf)
{
    var radiance = skyLight(Fixed.at(0), direction, bsdfPdf);
    for (uint index = 0; kHasLights && index < sceneHeader[0].lightCount; ++index)
        radiance += distantLight(Fixed.at(0), index, direction, bsdfPdf);
    return radiance;
}
