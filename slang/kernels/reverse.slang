// Reverse mode: plays each path of the tape from its end to its start, for the derivatives by all tracked parameters.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.moving_surface;
import engine.gradients.replay;
import engine.gradients.tape;
import engine.gradients.tensor_derivatives;
import engine.gradients.tracked;
import engine.media.interfaces;
import engine.scene.parameters;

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
    return scaled(DRay.dadd(ray.d, dOwnRay.ray), segment.damping());
}

/// The row of a thread, and the derivative of the loss by its pixel.
Tracked startThread(uint thread, Batch batch, Rows rows, out float4 dPixel)
{
    dPixel = select(uint4(0, 1, 2, 3) == thread % 3, float4(1), float4(0));
    if (rows.channels == 1)
        dPixel = pixelWeights[batch.firstResult + thread];
    return { 0, batch.firstResult * rows.channels + thread, rows.count };
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 id: SV_DispatchThreadID, uniform Batch batch, uniform Rows rows, uniform uint movesCamera)
{
    let thread = id.x / rows.channels;
    if (thread >= batch.pixelCount)
        return;
    float4 dPixel;
    let source = startThread(id.x, batch, rows, dPixel);

    var incident = float3(0);
    var dRay = DRay();
    for (uint entry = firstSegments[thread]; entry != kNoEntry;)
    {
        let given = Replay.of(batch, entry);
        let segment = given.segment;
        entry = segment.link;
        if (segment.rouletteWeight == 0)
        {
            incident = float3(0);
            dRay = DRay();
        }
        dRay = backpropagateSegment(source, given, dPixel.rgb * segment.throughput, incident, dRay,
                                    segment.bounce() == 0 ? dPixel.w : 0);
        incident = segment.radiance + segment.weight * incident;
        if (segment.bounce() == 0 && movesCamera != 0)
            bwd_diff(movingCameraRay)(source, given.sample, dRay);
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}

/// Plays a tape for `TapeUse.ReverseShading`.
[shader("compute")]
[numthreads(64, 1, 1)]
void shading(uint3 id: SV_DispatchThreadID, uniform Batch batch, uniform Rows rows)
{
    let thread = id.x / rows.channels;
    if (thread >= batch.pixelCount)
        return;
    float4 dPixel;
    let source = startThread(id.x, batch, rows, dPixel);

    var incident = float3(0);
    for (uint entry = firstSegments[thread]; entry != kNoEntry;)
    {
        let given = Replay.of(batch, entry);
        let segment = given.segment;
        let skipped = skippedSegments[entry];
        entry = segment.link;
        incident = skipped.radiance + select(skipped.weight != 0, skipped.weight * incident, float3(0));
        if (given.scatters)
        {
            let inMedium = given.inMedium;
            let flightWeight =
                mediumIn(Fixed.at(0), inMedium.medium).transmittance(inMedium.flightLength) / inMedium.flightPdf;
            let dRadiance = dPixel.rgb * segment.throughput;
            bwd_diff(replayShading)(source, given,
                                    VertexWeights(dRadiance * segment.lightWeight,
                                                  dRadiance * flightWeight * segment.rouletteWeight * incident));
        }
        incident = segment.radiance + segment.weight * incident;
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
