// Gathers the denoiser's features. It retraces samples of the path tracer, with the same random numbers, through
// mirrors and clear glass as far as the first surface that scatters light widely.

import isograd;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.tables;
import engine.transport.path;
import engine.transport.vertex;

/// Enough to get through two glass objects. Whatever lies beyond counts as light on a white surface.
static const uint kMostSurfaces = 6;

// Each holds sums over samples. host/render/denoiser_features.h says what they are.
RWStructuredBuffer<float4> albedoSums;
RWStructuredBuffer<float4> emissionSums;
RWStructuredBuffer<float4> geometrySums;

struct DenoiserFeatures : IPathObserver
{
    float4 albedo = float4(0);
    float4 geometry = float4(0);
    float distance = 0;
    /// The normal and the distance of the last clear surface.
    float4 lastFace = float4(0);

    override bool samplesLights()
    {
        return false;
    }

    [mutating]
    override void onFlight(Path path, Hit hit, Flight flight)
    {
        distance += hit.t;
    }

    [mutating]
    override bool onVertex(Path path, Interaction site, Vertex vertex)
    {
        // Inside a cloudy solid, the features are those of the face by which the ray came in.
        let isLast = path.bounce + 1 == kMostSurfaces || site.isInMedium();
        var color = float3(1);
        if (!isLast)
        {
            let appearance = site.appearance();
            color = appearance.diffuse + (appearance.roughness > 0 ? appearance.specular + appearance.transmission : 0);
            if (!scattersWidely(appearance))
            {
                lastFace = float4(site.face.normal, distance);
                return true;
            }
        }
        let face = site.isInMedium() ? lastFace : float4(site.face.normal, distance);
        // A floor keeps the light on a black surface defined.
        let weight = luminance(path.throughput);
        albedo += float4(path.throughput * max(color, 0.01), weight);
        geometry += float4(face.xyz, face.w > 0 ? 1 / face.w : 0) * weight;
        return !isLast && vertex.bsdfSample.pdf == 0;
    }
}

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Band band, uniform uint firstSample, uniform uint sampleCount,
          uniform uint maxBounces)
{
    if (!band.holds(thread.xy))
        return;
    let pixel = band.pixel(thread.xy);
    let eye = Eye.at(band.view, float2(pixel) + 0.5);
    let index = band.index(thread.xy);
    // Samples are added in their order, so the bits do not depend on how many a dispatch takes.
    var sums = float3x4(albedoSums[index], emissionSums[index], geometrySums[index]);
    for (uint i = 0; i < sampleCount; ++i)
    {
        let setting = PathSetting(Sampler.create(band.view.seed, pixel, firstSample + i), maxBounces, eye);
        var path = Path.start(setting, pixel);
        var features = DenoiserFeatures();
        while (path.advance(features, setting, path.ray))
        {
        }
        if (isFinite(features.albedo.rgb + path.radiance + features.geometry.xyz + features.geometry.w))
            sums += float3x4(features.albedo, float4(path.radiance, 1), features.geometry);
    }
    reportCutLoops();
    albedoSums[index] = sums[0];
    emissionSums[index] = sums[1];
    geometrySums[index] = sums[2];
}
