// Reverse mode: plays each path of the tape from its end to its start, for the derivatives by all tracked parameters.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.moving_surface;
import engine.gradients.replay;
import engine.gradients.tape;
import engine.gradients.tensor_derivatives;
import engine.gradients.tracked;

/// With one channel: the derivative of a loss by each pixel, and in w by the distance to the camera ray's hit.
StructuredBuffer<float4> pixelWeights;

/// Where the derivatives go. With three channels, red, green and blue each have a thread and a row: the Jacobian.
struct Rows
{
    uint channels;
    uint count;
}

/// Takes the adjoints of a segment's outgoing radiance and of its next ray to the parameters, and returns the adjoint
/// of its own ray. `dX` is the derivative of the loss by X. `incident` is the radiance that the next ray brings.
DRay backpropagateSegment(Tracked source, Replay given, float3 dRadiance, float3 incident, DRay dNextRay,
                          float dDepth)
{
    let segment = given.segment;
    var dOwnRay = MovingRay();
    var dShadowRay = MovingRay();
    for (var edges = segment.edges(); any(edges != kNoEntry);)
    {
        uint slot;
        let found = foundEdges[takeEdge(edges, slot)];
        let isShadowRay = (slot & kShadowRaySlot) != 0;
        let jump = isShadowRay ? found.across : found.across - segment.radiance - segment.weight * incident;
        var moving = diffPair(MovingRay());
        bwd_diff(edgeCoverage)(source, found.boundary.edge, moving, dot(dRadiance, jump));
        if (isShadowRay)
            dShadowRay = MovingRay.dadd(dShadowRay, moving.d);
        else
            dOwnRay = MovingRay.dadd(dOwnRay, moving.d);
    }
    var ray = diffPair(segment.ray());
    bwd_diff(replay)(source, given, ray,
                     SegmentResult(dRadiance, dRadiance * incident, dNextRay, dOwnRay.hitChange + dDepth, dShadowRay));
    return DRay.dadd(ray.d, dOwnRay.ray);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 id: SV_DispatchThreadID, uniform Batch batch, uniform Rows rows, uniform uint movesCamera)
{
    let thread = id.x / rows.channels;
    if (thread >= batch.pixelCount)
        return;
    let source = Tracked(0, batch.firstResult * rows.channels + id.x, rows.count);
    var dPixel = select(uint4(0, 1, 2, 3) == id.x % 3, float4(1), float4(0));
    if (rows.channels == 1)
        dPixel = pixelWeights[batch.firstResult + thread];

    var incident = float3(0);
    var dRay = DRay();
    for (uint entry = firstSegments[thread]; entry != kNoEntry;)
    {
        let segment = segments[entry];
        entry = segment.link;
        if (segment.rouletteWeight == 0)
        {
            incident = float3(0);
            dRay = DRay();
        }
        let given = Replay.of(batch, segment);
        dRay = backpropagateSegment(source, given, dPixel.rgb * segment.throughput, incident, dRay,
                                    segment.bounce == 0 ? dPixel.w : 0);
        incident = segment.radiance + segment.weight * incident;
        if (segment.bounce == 0 && movesCamera != 0)
            bwd_diff(movingCameraRay)(source, given.sample, dRay);
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
