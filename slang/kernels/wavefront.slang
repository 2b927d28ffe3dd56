// Path tracing with a kernel of its own for marching (after Laine et al., "Megakernels Considered Harmful", 2013).
// Marches differ much in length, so in kernels/path.slang most threads wait for their neighbours' to end. Here `shade`
// takes paths on until they need a march, and parks them. In `marchQueued` a thread draws the next march when its own
// is over. The two take turns until a batch of samples is done, and `gather` adds those to their pixels.

import isograd;
import engine.caustics.photon_map;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.dispatch.parked_path;
import engine.dispatch.queues;
import engine.dispatch.round;
import engine.geometry.search;
import engine.media.interfaces;
import engine.scene.tables;
import engine.transport.path;
import scene_features;

/// A round's samples of some runs of pixels. They are scattered, so that a pass's time foretells the next.
struct Batch
{
    uint firstRun;
    uint runs;
    /// Those of the band, and a number that has no factor in common with that.
    uint allRuns;
    uint stride;

    static const uint kRunPixels = 64;

    /// In the band. The last run may overhang it.
    uint indexOf(uint batchPixel)
    {
        return (firstRun + batchPixel / kRunPixels) * stride % allRuns * kRunPixels + batchPixel % kRunPixels;
    }
}

/// `sampleOf` each path of the batch, pixel after pixel.
RWStructuredBuffer<float4> samples;

/// The first threads take on the paths of the last pass, and the rest start new ones, up to `width` in all.
[shader("compute")]
[numthreads(512, 1, 1)] // The code may not fit the instruction cache. A group's threads pass through it together.
void shade(uint thread: SV_DispatchThreadID, uint inGroup: SV_GroupIndex, uniform Band band, uniform Round round,
           uniform Batch batch, uniform Slots slots, uniform uint pass, uniform uint width, uniform PhotonMap photonMap)
{
    let resumed = tallies[pass - 1].parked;
    let begun = tallies[pass - 1].begun;
    let fresh = min(max(width, resumed) - resumed, batch.runs * Batch.kRunPixels * round.sampleCount - begun);
    if (thread == 0)
        tallies[pass].begun = begun + fresh;
    if (thread - inGroup >= resumed + fresh)
        return;

    let isResumed = thread < resumed;
    let slot = isResumed ? slotOf(thread, pass - 1, slots) : 0;
    var parked = ParkedPath.load(slots, slot);
    parked.sample = isResumed ? parked.sample : begun + thread - resumed;
    let index = batch.indexOf(parked.sample / round.sampleCount);
    let inBand = uint2(index % band.view.size.x, index / band.view.size.x);
    let pixel = band.pixel(inBand);
    let sampler = Sampler.create(band.view.seed, pixel, round.firstSample + parked.sample % round.sampleCount);
    if (!isResumed)
        parked.eyeMedium = Eye.at(band.view, float2(pixel) + 0.5).medium;
    let setting = PathSetting(sampler, round.maxBounces, Eye(band.view, parked.eyeMedium));
    var renderer = Renderer(photonMap, round, true);
    var wait = Wait();
    var isLive = thread < resumed + fresh && band.holds(inBand);
    if (isLive)
    {
        if (isResumed)
            wait = collectJobs(parked, renderer, setting, slots, slot);
        else
            parked.start(setting, pixel);
        isLive = advance(parked, wait, renderer, setting);
        if (!isLive)
            samples[parked.sample] = sampleOf(parked.path);
        if (kIsTransparent && renderer.emptySamples != 0)
            InterlockedAdd(emptySamples[index], 1);
        reportCutLoops();
    }

    var queue = uint2(kQueues);
    [ForceUnroll]
    for (int which = 0; which < 2; ++which)
        if (wait.object[which] != kNoObject)
            queue[which] = objects[wait.object[which]].shapeType % slots.queueCount;
    let kind = isLive && slots.kindCount > 1 ? kindOf(parked, wait) : 0;
    let places = reserve(pass, slots, inGroup, isLive, kind, queue);
    if (isLive)
        parked.store(slots, places.slot);
    if (isLive && slots.kindCount > 1)
        lists[slots.listStart(kind) + places.inList] = places.slot;
    [ForceUnroll]
    for (int which = 0; which < 2; ++which)
    {
        if (queue[which] == kQueues)
            continue;
        let job = wait.isPaused[which] ? loadJob(earlierJobs, slots.jobIndex(slot, which))
                                       : MarchJob.of(wait.object[which], parked.ray(which, renderer, setting).ray,
                                                     parked.searches[which].far());
        storeJob(slots.jobIndex(places.slot, which), job, true);
        queues[slots.queueStart(queue[which]) + places.inQueue[which]] = slots.jobIndex(places.slot, which);
    }
}

struct Effort
{
    /// Threads look for new jobs together, after so many steps.
    int stepsInTurn;
    /// A job is then left for the next pass, so that a pass does not end with a few long marches.
    uint turnsForJob;
    /// This bounds a dispatch. Jobs that nobody draws count as paused.
    uint turnsForThread;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void marchQueued(uniform Slots slots, uniform uint pass, uniform Effort effort)
{
    // The queues are drawn from as if they were one. This is the one that the thread has got to.
    var queue = 0u;
    var drawnBefore = 0u;
    var queueEnd = tallies[pass].listed[0];

    MarchJob job;
    var index = 0u;
    var turnsLeft = 0u;
    for (uint turn = 0; turn < effort.turnsForThread || turnsLeft > 0; ++turn)
    {
        if (turnsLeft == 0)
        {
            uint drawn;
            InterlockedAdd(tallies[pass].drawn, 1, drawn);
            while (drawn >= queueEnd && ++queue < slots.queueCount)
            {
                drawnBefore = queueEnd;
                queueEnd += tallies[pass].listed[queue];
            }
            if (drawn >= queueEnd)
                break;
            index = queues[slots.queueStart(queue) + drawn - drawnBefore];
            job = loadJob(jobs, index);
            turnsLeft = effort.turnsForJob;
        }
        job.goOn(effort.stepsInTurn);
        turnsLeft = job.t == kPaused ? turnsLeft - 1 : 0;
        if (turnsLeft == 0)
            storeJob(index, job, false);
    }
    reportCutLoops();
}

/// One thread for each pixel of the batch. Samples are added in their order, whenever their paths have ended.
[shader("compute")]
[numthreads(64, 1, 1)]
void gather(uint thread: SV_DispatchThreadID, uniform Band band, uniform Round round, uniform Batch batch)
{
    let index = batch.indexOf(thread);
    if (index >= band.view.size.x * band.rows)
        return;
    var sum = recentSums[index];
    var dropped = 0u;
    for (uint i = 0; i < round.sampleCount; ++i)
    {
        let sample = samples[thread * round.sampleCount + i];
        sum += sample;
        dropped += sample.w == 0 ? 1 : 0;
    }
    if (dropped > 0)
        InterlockedAdd(status[0].badSamples, dropped);
    finishRound(round, index, sum);
}
