// Reverse mode: plays each path of the tape from its end to its start, for the derivatives by all tracked parameters.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.moving_surface;
import engine.gradients.replay;
import engine.gradients.tape;
import engine.gradients.tracked;

/// With one channel: the derivative of a loss by each pixel.
StructuredBuffer<float4> pixelWeights;

/// Where the derivatives go. With three channels, red, green and blue each have a thread and a row: the Jacobian.
struct Rows
{
    uint channels;
    uint count;
}

/// Takes the derivatives by the light that a segment sends back, and by its next ray, to the parameters. Returns the
/// derivative by its own ray. `rest` is the radiance that the next ray brings.
DRay pullBack(Tracked source, Replay given, float3 byLight, float3 rest, DRay byNext)
{
    let segment = given.segment;
    var byOwn = MovingRay();
    var byAimed = MovingRay();
    for (var edges = segment.edges(); any(edges != kNoEntry);)
    {
        uint slot;
        let found = foundEdges[takeEdge(edges, slot)];
        let isAimed = (slot & kAimedSlot) != 0;
        let gain = isAimed ? found.across : found.across - segment.radiance - segment.weight * rest;
        var moving = diffPair(MovingRay());
        bwd_diff(crossedShare)(source, found.crossing.edge, moving, dot(byLight, gain));
        if (isAimed)
            byAimed = MovingRay.dadd(byAimed, moving.d);
        else
            byOwn = MovingRay.dadd(byOwn, moving.d);
    }
    var ray = diffPair(segment.ray());
    bwd_diff(replay)(source, given, ray, Outcome(byLight, byLight * rest, byNext, byOwn.hitChange, byAimed));
    return DRay.dadd(ray.d, byOwn.ray);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 id: SV_DispatchThreadID, uniform Batch batch, uniform Rows rows, uniform uint movesCamera)
{
    let thread = id.x / rows.channels;
    if (thread >= batch.pixelCount)
        return;
    let source = Tracked(0, batch.firstResult * rows.channels + id.x, rows.count);
    var wanted = select(uint3(0, 1, 2) == id.x % 3, float3(1), float3(0));
    if (rows.channels == 1)
        wanted = pixelWeights[batch.firstResult + thread].rgb;

    var rest = float3(0);
    var byRay = DRay();
    for (uint place = firstSegments[thread]; place != kNoEntry;)
    {
        let segment = segments[place];
        place = segment.link;
        if (segment.boost == 0)
        {
            rest = float3(0);
            byRay = DRay();
        }
        let given = Replay.of(batch, segment);
        byRay = pullBack(source, given, wanted * segment.throughput, rest, byRay);
        rest = segment.radiance + segment.weight * rest;
        if (segment.bounce == 0 && movesCamera != 0)
            bwd_diff(movingCameraRay)(source, given.sample, byRay);
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
