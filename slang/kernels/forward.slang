// Forward mode: plays the tape for the derivative of every pixel as the tracked parameters move together.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.moving_surface;
import engine.gradients.replay;
import engine.gradients.tape;
import engine.gradients.tracked;

/// Each pixel's sum over its samples.
RWStructuredBuffer<float4> derivatives;

/// The change of a segment's outcome, with what its edges add.
Outcome changeOfSegment(Replay given, DRay rayChange)
{
    let source = Tracked(0, 0, 0);
    let segment = given.segment;
    var change = fwd_diff(replay)(source, given, diffPair(segment.ray(), rayChange)).d;
    for (var edges = segment.edges(); any(edges != kNoEntry);)
    {
        uint slot;
        let found = foundEdges[takeEdge(edges, slot)];
        let isAimed = (slot & kAimedSlot) != 0;
        var moved = MovingRay(rayChange, change.hitChange);
        if (isAimed)
            moved = change.aimed;
        let crossed = fwd_diff(crossedShare)(source, found.crossing.edge, diffPair(MovingRay(), moved)).d;
        change.radiance += crossed * (isAimed ? found.across : found.across - segment.radiance);
        change.weight -= isAimed ? float3(0) : crossed * segment.weight;
    }
    return change;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Batch batch)
{
    if (thread.x >= batch.pixelCount)
        return;
    var sum = derivatives[batch.firstResult + thread.x].rgb;
    var rayChange = DRay();
    var throughputChange = float3(0);
    var radianceChange = float3(0);
    for (uint place = firstSegments[thread.x]; place != kNoEntry;)
    {
        let segment = segments[place];
        place = segment.link;
        let given = Replay.of(batch, segment);
        if (segment.bounce == 0)
        {
            rayChange = fwd_diff(movingCameraRay)(Tracked(0, 0, 0), given.sample).d;
            throughputChange = float3(0);
            radianceChange = float3(0);
        }
        let change = changeOfSegment(given, rayChange);
        radianceChange += throughputChange * segment.radiance + segment.throughput * change.radiance;
        throughputChange = throughputChange * segment.weight + segment.throughput * change.weight;
        rayChange = change.next;

        if (segment.boost == 0 && isFinite(radianceChange))
            sum += radianceChange;
        else if (segment.boost == 0)
            InterlockedAdd(tapeStatus[0].badSamples, 1);
    }
    derivatives[batch.firstResult + thread.x] = float4(sum, 0);
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
