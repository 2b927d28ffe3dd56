// Adds edges to the tape. `silhouettes` and `creases` have a thread for each search. Few of those find anything, so the
// costly rest is left to `lookAcross`, which has a thread for each find.

import isograd;
import engine.dispatch.loop_limit;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.gradients.camera_sample;
import engine.gradients.edges;
import engine.gradients.recorder;
import engine.gradients.tape;
import engine.scene.tables;
import engine.transport.path;
import scene_features;

void finishSearch(Batch batch, FoundEdge found)
{
    if (found.crossing.edge.exists())
    {
        uint place;
        InterlockedAdd(tapeStatus[0].edgeCount, 1, place);
        if (place < batch.edgeRoom)
            foundEdges[place] = found;
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}

[shader("compute")]
[numthreads(256, 1, 1)]
void silhouettes(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    let search = searches[thread.x];
    let approach = findApproach(search.ray(), search.t, search.width, search.seed());
    // Until `lookAcross` has made it an edge, its weight is only the number of approaches that it stands for.
    let edge = Edge(float3(0), 0, approach.object, approach.count, 0);
    finishSearch(batch, FoundEdge(Crossing(edge, DRay()), float3(0), thread.x, approach.stretch));
}

[shader("compute")]
[numthreads(256, 1, 1)]
void creases(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    let place = batch.searchRoom - 1 - thread.x;
    let search = searches[place];
    var crossing = Crossing();
    if (search.object == kNoObject)
    {
        crossing = findHorizon(search.ray(), search.width);
    }
    else
    {
        let surface = surfaceAt(search.object, search.ray(), search.t);
        crossing = findCrease(search.ray(), Hit(search.object, search.t, 0), surface, search.width, search.seed());
    }
    // A lamp's light changes only at a seam with something else, and only the rays on the lamp's side look for that.
    if ((search.slot & kAimedSlot) != 0)
        crossing.edge = crossing.edge.object == search.object ? Edge() : crossing.edge.scaled(2);
    finishSearch(batch, FoundEdge(crossing, float3(0), place, Span(0, 0)));
}

/// The same random numbers on both sides of an edge keep the noise of their difference low.
float3 radianceAcross(Batch batch, PathSegment segment, DRay ray)
{
    let sampler = CameraSample.draw(batch, segment.path).sampler;
    var path = Path.along(ray);
    path.pdf = segment.pdf;
    path.bounce = segment.bounce;
    // Importance sampling shares a lamp by where the ray set out from, not by where the shifted one starts.
    var sharedAs = segment.ray();
    while (path.advance(sampler, batch.maxBounces, sharedAs))
        sharedAs = path.ray;
    return path.radiance;
}

/// An aimed ray that arrives loses its light across an edge. One that misses its lamp gains it at the lamp's edge.
float3 aimedGain(PathSegment segment, Search search, Edge edge)
{
    let arrives = segment.aimedT >= 0;
    if (arrives && edge.object == segment.emitter)
        return float3(0);
    let hit = arrives ? Hit(search.object, search.t, 0) : Hit(edge.object, edge.t, 0);
    return segment.aimedWeight * aimedLight(search.ray(), segment.emitter, hit) * (arrives ? -1 : 1);
}

[shader("compute")]
[numthreads(256, 1, 1)]
void lookAcross(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    var found = foundEdges[thread.x];
    let search = searches[found.search];
    var weight = search.weight;
    if ((search.slot & kCreaseSlot) == 0)
    {
        weight *= found.crossing.edge.fieldWeight;
        found.crossing = grazingEdge(found.crossing.edge.object, search.ray(), found.stretch, search.width,
                                     (hash(~search.seed()) >> 8) / 16777216.0);
    }
    found.crossing.edge = found.crossing.edge.scaled(weight);
    if (found.crossing.edge.exists())
    {
        let segment = segments[search.segment];
        if (batch.isOutline != 0)
            found.across = isOutlined(found.crossing.edge.object) ? 1 : 0;
        else if ((search.slot & kAimedSlot) != 0)
            found.across = aimedGain(segment, search, found.crossing.edge);
        else
            found.across = radianceAcross(batch, segment, found.crossing.across);
        foundEdges[thread.x] = found;
        segments[search.segment].edgeSlots[search.slot] = thread.x;
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
