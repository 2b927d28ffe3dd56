// Gathers the denoiser's features. It retraces one sample of the path tracer, with the same random numbers, through
// mirrors and clear glass as far as the first surface that scatters light widely.

import isograd;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.light_sampling;
import engine.transport.path;
import engine.transport.vertex;
import scene_types;

/// Enough to get through two glass objects. Whatever lies beyond counts as light on a white surface.
static const uint kMostSurfaces = 6;

// Each holds sums over samples. host/render/denoiser_features.h says what they are.
RWStructuredBuffer<float4> albedoSums;
RWStructuredBuffer<float4> emissionSums;
RWStructuredBuffer<float4> geometrySums;

struct DenoiserFeatures
{
    float4 albedo = float4(0);
    float3 emission = float3(0);
    float4 geometry = float4(0);

    [mutating]
    void addSurface(float3 throughput, float3 color, float3 normal, float distance)
    {
        // A floor keeps the light on a black surface defined.
        let weight = luminance(throughput);
        albedo += float4(throughput * max(color, 0.01), weight);
        geometry += float4(normal, 1 / max(distance, 1e-20)) * weight;
    }
}

struct MaterialSample : IDifferentiable
{
    Appearance appearance;
    /// `wi` is in the world here.
    BsdfSample bsdfSample;
}

struct SampleMaterial : IMaterialQuery<MaterialSample>
{
    TexturePoint at;
    Frame frame;
    float3 incoming;
    no_diff float3 u;

    [Differentiable]
    MaterialSample ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdf(at);
        var bsdfSample = bsdf.sample(frame.toLocal(-incoming), u);
        bsdfSample.wi = frame.toWorld(bsdfSample.wi);
        return { bsdf.appearance(), bsdfSample };
    }
}

DenoiserFeatures retrace(Path path, Sampler sampler, uint maxBounces)
{
    var features = DenoiserFeatures();
    var distance = 0.0;
    [loop]
    for (;;)
    {
        let hit = trace(path.ray);
        if (!hit.exists())
        {
            features.emission += path.throughput * escapedRadiance(path.ray.direction, 0);
            break;
        }
        distance += hit.t;
        let incoming = path.ray.direction;
        var surface = surfaceAt(hit.object, path.ray, hit.t);
        if (kPathsHaveFootprints)
            surface.at.footprint = footprintAt(hit.object, surface, path.ray, path.differentials);
        features.emission += path.throughput * emittedRadiance(Fixed.at(0), hit.object, surface, incoming);
        if (path.bounce == maxBounces)
            break;

        let isLast = path.bounce + 1 == kMostSurfaces;
        let u = VertexSample.draw(sampler, path.bounce);
        let query = SampleMaterial(surface.at, Frame.around(surface.normal), incoming, u.bsdf);
        let sampled = withMaterial<MaterialSample>(objects[hit.object].materialType,
                                                   Fixed.at(objects[hit.object].materialQuad), query);
        let appearance = sampled.appearance;
        let matte =
            appearance.diffuse + (appearance.roughness > 0 ? appearance.specular + appearance.transmission : float3(0));
        if (isLast || appearance.roughness > 0 || any(matte > 0))
            features.addSurface(path.throughput, isLast ? float3(1) : matte, surface.normal, distance);

        let bsdfSample = sampled.bsdfSample;
        if (isLast || bsdfSample.pdf > 0)
            break;
        if (kPathsHaveFootprints)
            path.differentials =
                specularDifferentials(hit.object, surface, path.ray, path.differentials, bsdfSample.eta);
        path.ray = surface.spawn(bsdfSample.wi);
        path.throughput *= bsdfSample.weight;
        path.etaScale *= square(bsdfSample.eta);
        if (!path.survivesRoulette(u.roulette()))
            break;
    }
    return features;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Band band, uniform uint sampleIndex, uniform uint maxBounces)
{
    if (!band.holds(thread.xy))
        return;
    let pixel = band.pixel(thread.xy);
    let sampler = Sampler.create(band.view.seed, pixel, sampleIndex);
    let features = retrace(Path.start(band.view, pixel, sampler), sampler, maxBounces);
    reportCutLoops();
    if (!isFinite(features.albedo.rgb + features.emission + features.geometry.xyz + features.geometry.w))
        return;
    let index = band.index(thread.xy);
    albedoSums[index] += features.albedo;
    emissionSums[index] += float4(features.emission, 1);
    geometrySums[index] += features.geometry;
}
