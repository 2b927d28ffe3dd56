// Traces a batch of paths onto the tape. A thread starts its next path as soon as one ends.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.recorder;
import engine.gradients.tape;

/// Each pixel's sum over its samples.
RWStructuredBuffer<float4> values;

/// Makes `entry` the segment that a thread plays after `before`, or first.
void link(uint thread, uint before, uint entry)
{
    if (before == kNoEntry)
        firstSegments[thread] = entry;
    else
        segments[before].link = entry;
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

    Recorder recorder = {};
    var isUnderWay = false;
    var radiance = float3(0);
    // The last segment so far, and the first of this path and of the one before.
    var previous = kNoEntry;
    var start = kNoEntry;
    var startBefore = kNoEntry;
    for (uint finished = 0; finished < batch.sampleCount;)
    {
        uint entry;
        InterlockedAdd(tapeStatus[0].segmentCount, 1, entry);
        if (entry >= batch.segmentCapacity)
            break;
        if (!isUnderWay)
        {
            recorder = Recorder.start(batch, thread + finished * batch.pixelCount);
            radiance = float3(0);
            startBefore = start;
            start = entry;
        }
        var segment = recorder.record(entry);
        radiance += segment.throughput * segment.radiance;
        segment.link = batch.isReversed != 0 && isUnderWay ? previous : kNoEntry;
        segments[entry] = segment;
        isUnderWay = segment.rouletteWeight != 0;
        if (batch.isReversed == 0 || !isUnderWay)
            link(thread, batch.isReversed != 0 ? startBefore : previous, entry);
        previous = entry;

        if (recorder.etaScale != 1)
            tapeStatus[0].hasRefracted = 1;
        if (!isUnderWay)
        {
            ++finished;
            if (isFinite(radiance))
                sum += radiance;
            else
                InterlockedAdd(tapeStatus[0].badSamples, 1);
        }
    }
    values[batch.firstResult + thread] = float4(sum, 0);
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
