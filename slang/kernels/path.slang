// Path traces a round of samples for each pixel of a band. A thread starts its next path soon after one ends, and stops
// after a set number of segments; the host dispatches again until every pixel has finished the round.

import isograd;
import engine.caustics.photon_map;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.transport.path;
import engine.transport.vertex;
import scene_features;

struct Round
{
    uint firstSample;
    uint sampleCount;
    uint maxBounces;
    uint segments;
    /// Whether `recentSums` moves to `oldSums` at the round's end.
    uint carries;
    /// The picture is to hold only the light that photons bring.
    uint showsOnlyPhotons;
    /// `render.clamp`.
    float clamp;
}

/// The observer of a picture's paths. It hands out photons, and counts the camera's rays that meet nothing.
struct Renderer : IPathObserver
{
    PhotonMap map;
    Round round;
    uint emptySamples = 0;

    [mutating]
    override void onFlight(Path path, Hit hit, Flight flight)
    {
        if (kIsTransparent && path.bounce == 0 && !hit.exists() && !flight.scatters)
            ++emptySamples;
    }

    override bool samplesLights()
    {
        return !kHasCaustics || round.showsOnlyPhotons == 0;
    }

    override bool seesEmitters()
    {
        return samplesLights();
    }

    override float3 limited(float3 radiance, bool isIndirect)
    {
        return isIndirect && round.clamp > 0 ? radiance * min(round.clamp / largest(radiance), 1) : radiance;
    }

    override bool hasPhotons()
    {
        return kHasCaustics && map.cellCount != 0;
    }

    override Photon photonAt(Path path, Interaction site, VertexSample u)
    {
        if (!hasPhotons())
            return Photon();
        return map.lookUp(site, path.history == PathHistory.Specular, round.maxBounces - path.bounce - 1, u.emitter.xy);
    }
}

/// Samples finished in this round, times two, plus one if `paths` holds one that is under way. Starts as zeros.
RWStructuredBuffer<uint> progress;
RWStructuredBuffer<Path> paths;

/// Sums of radiance, and of samples in w. Two levels keep a float's rounding small over millions of samples. Samples
/// are added in their order and carried at fixed counts, so the bits do not depend on how the work was cut up.
RWStructuredBuffer<float4> recentSums;
RWStructuredBuffer<float4> oldSums;

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Band band, uniform Round round, uniform PhotonMap photonMap)
{
    if (!band.holds(thread.xy))
        return;
    let index = band.index(thread.xy);
    let pixel = band.pixel(thread.xy);
    var finished = progress[index] / 2;
    var isUnderWay = progress[index] % 2 != 0;
    if (finished == round.sampleCount)
        return;

    let eye = Eye.at(band.view, float2(pixel) + 0.5);
    var renderer = Renderer(photonMap, round);
    var path = Path.along(DRay(), eye.medium);
    if (isUnderWay)
        path = paths[index];
    var sum = recentSums[index];
    var dropped = 0u;
    for (uint segment = 0; segment < round.segments && finished < round.sampleCount; segment += 2)
    {
        let sampler = Sampler.create(band.view.seed, pixel, round.firstSample + finished);
        let setting = PathSetting(sampler, round.maxBounces, eye);
        if (!isUnderWay)
            path = Path.start(setting, pixel);
        // Most paths have two segments. Threads that start theirs together do the same kind of work at the same time.
        var left = min(round.segments - segment, 2);
        [loop]
        do
        {
            if (!kPathsHaveFootprints)
                path.differentials = RayDifferentials();
            isUnderWay = path.advance(renderer, setting, path.ray);
        }
        while (isUnderWay && --left > 0);
        if (!isUnderWay)
        {
            let isGood = isFinite(path.radiance);
            sum += isGood ? float4(path.radiance, 1) : float4(0);
            dropped += isGood ? 0 : 1;
            ++finished;
        }
    }

    if (!loopsWereWhole())
    {
        // Keep nothing, and let the host ask for less.
        status[0].wasCutShort = 1;
        status[0].isUnfinished = 1;
        return;
    }
    if (dropped > 0)
        InterlockedAdd(status[0].badSamples, dropped);
    if (kIsTransparent)
        emptySamples[index] += renderer.emptySamples;
    progress[index] = 2 * finished + (isUnderWay ? 1 : 0);
    if (isUnderWay)
        paths[index] = path;

    if (finished < round.sampleCount)
    {
        status[0].isUnfinished = 1;
    }
    else
    {
        let total = oldSums[index] + sum;
        picture[index] = float4(total.rgb / max(total.w, 1), total.w);
        if (round.carries != 0)
        {
            oldSums[index] = total;
            sum = float4(0);
        }
    }
    recentSums[index] = sum;
}
