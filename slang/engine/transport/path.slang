// The path tracer: one segment at a time, so that a kernel can stop and go on anywhere. Each vertex takes one light
// sample (next-event estimation) and one BSDF sample, combined by MIS. docs/theory.md has the equations.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.vertex;
import scene_features;

/// In pixels. It does not shrink with the number of samples, so that a sample never depends on the total.
static const float kPathFootprint = 0.125;

/// Samples average a computed texture by themselves. Only images gain from a footprint, by reading smaller levels.
static const bool kPathsHaveFootprints = kHasImageTextures && kFiltering != Filtering.None;

/// Russian roulette spares this many bounces, which carry most of the light.
static const uint kBouncesBeforeRoulette = 3;

/// Tests whether a vertex sees the emitter that it sampled. For an area light, this also finds the point on it.
Hit traceShadowRay(DRay ray, EmitterSample emitterSample)
{
    let distance = emitterSample.light.distance;
    return trace(ray, emitterSample.lightObject == kNoObject ? distance : kInfinity, distance);
}

/// What that test multiplies the sample's weight by: 0 if it is occluded, an area light's radiance, or else 1.
float3 shadowRayRadiance(DRay ray, int lightObject, Hit hit)
{
    if (hit.object != lightObject)
        return float3(0);
    if (!kHasAreaLights || lightObject == kNoObject)
        return float3(1);
    var surface = surfaceAt(hit.object, ray, hit.t);
    // The ray came from outside the light's box. Saying so spares an untextured light its normal.
    surface.normal = -ray.direction;
    return emittedRadiance(Fixed.at(0), hit.object, surface, ray.direction);
}

struct Path
{
    DRay ray;
    /// The BSDF's density for the ray, for MIS; 0 after the camera or a specular bounce.
    float pdf;
    float3 throughput;
    /// Undoes the change of radiance inside glass, which should not sway Russian roulette.
    float etaScale;
    float3 radiance;
    /// Scattering events so far.
    uint bounce;
    RayDifferentials differentials;

    static Path along(DRay ray)
    {
        return { ray, 0, float3(1), 1, float3(0), 0, RayDifferentials() };
    }

    static Path start(View view, uint2 pixel, Sampler sampler)
    {
        let point = float2(pixel) + sampler.draw(0).xy;
        let lens = sampleDisc(sampler.draw(1).xy);
        var path = along(cameraRay(Fixed.at(0), view, point, lens));
        if (kPathsHaveFootprints)
            path.differentials = cameraDifferentials(view, point, lens, kPathFootprint);
        return path;
    }

    /// Traces the ray and scatters it. Returns false when the path has ended. An area light that it hits gets the MIS
    /// weight of `misRay`, which is the ray itself unless this path stands in for another across an edge.
    [mutating]
    bool advance(Sampler sampler, uint maxBounces, DRay misRay)
    {
        // Without area lights, the last ray asks only whether it reaches the sky.
        let hit = trace(ray, kInfinity, !kHasAreaLights && bounce == maxBounces ? kInfinity : 0);
        if (!hit.exists())
        {
            radiance += throughput * escapedRadiance(ray.direction, pdf);
            return false;
        }
        var surface = surfaceAt(hit.object, ray, hit.t);
        if (kPathsHaveFootprints)
            surface.at.footprint = footprintAt(hit.object, surface, ray, differentials);
        if (kHasAreaLights && objects[hit.object].emissionQuad != 0)
        {
            radiance += throughput * emittedRadiance(Fixed.at(0), hit.object, surface, ray.direction) *
                        areaLightMisWeight(hit.object, misRay, pdf);
        }
        if (bounce == maxBounces)
            return false;
        return scatter(hit.object, surface, VertexSample.draw(sampler, bounce));
    }

    [mutating]
    bool scatter(int object, Surface surface, VertexSample u)
    {
        let vertex = shadeVertex(Fixed.at(0), object, surface.position, surface.normal, surface.at, ray.direction, u,
                                 false);
        let shadowRay = surface.spawn(vertex.emitterSample.light.direction);
        let lightWeight = throughput * vertex.emitterSample.light.weight;

        if (kPathsHaveFootprints)
        {
            if (vertex.bsdfSample.pdf == 0)
                differentials = specularDifferentials(object, surface, ray, differentials, vertex.bsdfSample.eta);
            else
                differentials = RayDifferentials();
        }
        ray = surface.spawn(vertex.bsdfSample.wi);
        pdf = vertex.bsdfSample.pdf;
        throughput *= vertex.bsdfSample.weight;
        etaScale *= square(vertex.bsdfSample.eta);
        let continues = survivesRoulette(u.roulette());

        if (hasEmitters() && any(lightWeight != 0))
        {
            let hit = traceShadowRay(shadowRay, vertex.emitterSample);
            radiance += lightWeight * shadowRayRadiance(shadowRay, vertex.emitterSample.lightObject, hit);
        }
        return continues;
    }

    /// Counts a bounce, and plays Russian roulette.
    [mutating]
    bool survivesRoulette(float u)
    {
        // A weight that is no number spoils the sample, where it will be noticed.
        if (!isFinite(throughput) || (any(throughput != 0) && !isFinite(ray.direction)))
        {
            radiance = float3(asfloat(0x7fc00000));
            return false;
        }
        let maxThroughput = largest(abs(throughput)) * etaScale;
        let survival = ++bounce > kBouncesBeforeRoulette ? min(maxThroughput, 1) : 1;
        throughput *= 1 / max(survival, 1e-30);
        return maxThroughput > 0 && u < survival;
    }
}
