// Forward mode: plays the tape for the derivative of every pixel as the tracked parameters move together.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.moving_surface;
import engine.gradients.replay;
import engine.gradients.tape;
import engine.gradients.tensor_derivatives;
import engine.gradients.tracked;

/// Each pixel's sum over its samples.
RWStructuredBuffer<float4> derivatives;

/// The derivative of a segment's result: the interior term, and the boundary term of each of its edges.
SegmentResult differentiateSegment(Replay given, DRay rayChange)
{
    let source = Tracked(0, 0, 0);
    let segment = given.segment;
    var change = fwd_diff(replay)(source, given, diffPair(segment.ray(), rayChange)).d;
    for (var edges = segment.edges(); any(edges != kNoEntry);)
    {
        uint slot;
        let found = foundEdges[takeEdge(edges, slot)];
        let isShadowRay = (slot & kShadowRaySlot) != 0;
        var moved = MovingRay(rayChange, change.hitChange);
        if (isShadowRay)
            moved = change.shadowRay;
        let coverage = fwd_diff(edgeCoverage)(source, found.boundary.edge, diffPair(MovingRay(), moved)).d;
        change.radiance += coverage * (isShadowRay ? found.across : found.across - segment.radiance);
        change.weight -= isShadowRay ? float3(0) : coverage * segment.weight;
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
    for (uint entry = firstSegments[thread.x]; entry != kNoEntry;)
    {
        let given = Replay.of(batch, entry);
        let segment = given.segment;
        entry = segment.link;
        if (segment.bounce() == 0)
        {
            rayChange = fwd_diff(movingCameraRay)(Tracked(0, 0, 0), given.sample).d;
            throughputChange = float3(0);
            radianceChange = float3(0);
        }
        let change = differentiateSegment(given, scaled(rayChange, segment.damping()));
        radianceChange += throughputChange * segment.radiance + segment.throughput * change.radiance;
        throughputChange = throughputChange * segment.weight + segment.throughput * change.weight;
        rayChange = change.next;

        if (segment.rouletteWeight == 0 && isFinite(radianceChange))
            sum += radianceChange;
        else if (segment.rouletteWeight == 0)
            InterlockedAdd(tapeStatus[0].badSamples, 1);
    }
    derivatives[batch.firstResult + thread.x] = float4(sum, 0);
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
