// Traces a batch of paths onto the tape. A thread starts its next path as soon as one ends.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.recorder;
import engine.gradients.tape;

/// Each pixel's sum over its samples.
RWStructuredBuffer<float4> values;

/// Makes `place` the segment that a thread plays after `before`, or first.
void link(uint thread, uint before, uint place)
{
    if (before == kNoEntry)
        firstSegments[thread] = place;
    else
        segments[before].link = place;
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
        uint place;
        InterlockedAdd(tapeStatus[0].segmentCount, 1, place);
        if (place >= batch.segmentRoom)
            break;
        if (!isUnderWay)
        {
            recorder = Recorder.start(batch, thread + finished * batch.pixelCount);
            radiance = float3(0);
            startBefore = start;
            start = place;
        }
        var segment = recorder.record(place);
        radiance += segment.throughput * segment.radiance;
        segment.link = batch.isReversed != 0 && isUnderWay ? previous : kNoEntry;
        segments[place] = segment;
        isUnderWay = segment.boost != 0;
        if (batch.isReversed == 0 || !isUnderWay)
            link(thread, batch.isReversed != 0 ? startBefore : previous, place);
        previous = place;

        if (recorder.etaSquared != 1)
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
