// Traces a batch of paths onto the tape. A thread starts its next path as soon as one ends.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.camera_sample;
import engine.gradients.recorder;
import engine.gradients.tape;
import engine.media.interfaces;
import engine.transport.path;
import scene_features;

/// Each pixel's sum over its samples.
RWStructuredBuffer<float4> values;

/// Strings one thread's segments together, in the order in which they are to be played.
struct Chain
{
    uint thread;
    bool isReversed;
    /// The last segment so far; the first of this path, if it has one yet; and the first of the path before.
    uint previous = kNoEntry;
    uint start = kNoEntry;
    uint startBefore = kNoEntry;

    /// Makes `entry` the segment that is played after `before`, or first.
    void link(uint before, uint entry)
    {
        if (before == kNoEntry)
            firstSegments[thread] = entry;
        else
            segments[before].link = entry;
    }

    [mutating]
    void append(uint entry, PathSegment segment)
    {
        segment.link = isReversed && start != kNoEntry ? previous : kNoEntry;
        segments[entry] = segment;
        if (!isReversed)
            link(previous, entry);
        start = start == kNoEntry ? entry : start;
        previous = entry;
    }

    [mutating]
    void endPath()
    {
        if (isReversed && start != kNoEntry)
        {
            link(startBefore, previous);
            startBefore = start;
        }
        start = kNoEntry;
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 id: SV_DispatchThreadID, uniform Batch batch)
{
    let thread = id.x;
    if (thread >= batch.pixelCount)
        return;
    firstSegments[thread] = kNoEntry;
    var sum = values[batch.firstResult + thread].rgb;
    let pixel = batch.pixel(thread);
    let eye = Eye.at(batch.view, float2(pixel) + 0.5);
    let skips = batch.use == TapeUse.ReverseShading;

    var chain = Chain(thread, batch.use != TapeUse.Forward);
    var path = Path.along(DRay(), eye.medium);
    var isUnderWay = false;
    var restWidth = 0.0;
    var skipped = SkippedSegments();
    for (uint finished = 0; finished < batch.sampleCount;)
    {
        let sampleIndex = batch.firstSample + finished;
        let setting = PathSetting(Sampler.create(batch.view.seed, pixel, sampleIndex), batch.maxBounces, eye);
        if (!isUnderWay)
            path = Path.start(setting, pixel, kRecordsFootprints ? kGradientFootprint * batch.cameraBandScale : 0);
        Recorder recorder = {};
        recorder.batch = batch;
        recorder.restWidth = restWidth;
        isUnderWay = path.advance(recorder, setting, path.ray);
        restWidth = recorder.restWidth;
        if (batch.isOutline != 0)
        {
            path.radiance = isOutlined(recorder.segment.object) ? 1 : 0;
            recorder.segment.radiance = path.radiance;
        }

        let isStored = batch.use != TapeUse.Values && (!skips || recorder.isOnTrackedMaterial());
        if (isStored)
        {
            uint entry;
            InterlockedAdd(tapeStatus[0].segmentCount, 1, entry);
            if (entry >= batch.segmentCapacity)
                break;
            if (skips && chain.start != kNoEntry)
                skippedSegments[chain.previous] = skipped;
            skipped = SkippedSegments();
            recorder.segment.path = thread + finished * batch.pixelCount;
            chain.append(entry, recorder.segment);
            if (kHasMedia)
                mediumSegments[entry] = recorder.inMedium;
            recorder.queueSearches(entry, sampleIndex);
        }
        else
        {
            skipped.radiance += skipped.weight * recorder.segment.radiance;
            skipped.weight *= recorder.segment.weight;
        }

        if (!isUnderWay)
        {
            if (skips && chain.start != kNoEntry)
                skippedSegments[chain.previous] = { skipped.radiance, float3(0) };
            chain.endPath();
            ++finished;
            if (isFinite(path.radiance))
                sum += path.radiance;
            else
                InterlockedAdd(tapeStatus[0].badSamples, 1);
        }
    }
    values[batch.firstResult + thread] = float4(sum, 0);
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
