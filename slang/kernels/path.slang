// Path traces a round of samples for each pixel of a band. A thread starts its next path soon after one ends, and stops
// after a set number of segments; the host dispatches again until every pixel has finished the round.

import isograd;
import engine.caustics.photon_map;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.dispatch.round;
import engine.media.interfaces;
import engine.transport.path;
import scene_features;

/// Samples finished in this round, times two, plus one if `paths` holds one that is under way. Starts as zeros.
RWStructuredBuffer<uint> progress;
RWStructuredBuffer<Path> paths;

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Band band, uniform Round round, uniform uint segments,
          uniform PhotonMap photonMap)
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
    for (uint segment = 0; segment < segments && finished < round.sampleCount; segment += 2)
    {
        let sampler = Sampler.create(band.view.seed, pixel, round.firstSample + finished);
        let setting = PathSetting(sampler, round.maxBounces, eye);
        if (!isUnderWay)
            path = Path.start(setting, pixel);
        // Most paths have two segments. Threads that start theirs together do the same kind of work at the same time.
        var left = min(segments - segment, 2);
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
            let sample = sampleOf(path);
            sum += sample;
            dropped += sample.w == 0 ? 1 : 0;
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

    if (finished == round.sampleCount)
    {
        finishRound(round, index, sum);
        return;
    }
    status[0].isUnfinished = 1;
    recentSums[index] = sum;
}
