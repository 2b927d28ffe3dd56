// Adds the boundary term's edges to the tape. `silhouettes` and `creases` have a thread for each search.
// Few of those find anything, so the costly rest is left to `evaluateEdges`, which has a thread for each find.

import isograd;
import engine.dispatch.loop_limit;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.gradients.camera_sample;
import engine.gradients.edges;
import engine.gradients.recorder;
import engine.gradients.rim;
import engine.gradients.tape;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.light_sampling;
import engine.transport.path;
import engine.transport.shadow_ray;
import scene_features;

void finishSearch(Batch batch, FoundEdge found)
{
    if (found.boundary.edge.exists())
    {
        uint entry;
        InterlockedAdd(tapeStatus[0].edgeCount, 1, entry);
        if (entry < batch.edgeCapacity)
            foundEdges[entry] = found;
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}

/// For a ray that follows from its place in the pixel, this is stratified together with that place.
float spareNumber(Batch batch, EdgeSearch search)
{
    if (search.weight != 1 || (search.slot() & kShadowRaySlot) != 0)
        return (hash(search.seed()) >> 8) / 16777216.0;
    return CameraSample.draw(batch, segments[search.segment].path).sampler.draw(0).z;
}

[shader("compute")]
[numthreads(256, 1, 1)]
void silhouettes(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    let search = searches[thread.x];
    let approach = findApproach(search.ray(), search.medium(), search.t, search.width, search.seed());
    // Until `evaluateEdges` has made it an edge, its weight is only the number of approaches that it stands for.
    let edge = Edge(float3(0), 0, approach.object, approach.count, 0);
    finishSearch(batch, FoundEdge(BoundarySample(edge, DRay()), float3(0), thread.x, approach.interval));
}

[shader("compute")]
[numthreads(256, 1, 1)]
void creases(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    let entry = batch.searchCapacity - 1 - thread.x;
    let search = searches[entry];
    var boundary = BoundarySample();
    if (search.object == kNoObject)
    {
        boundary = findHorizon(search.ray(), search.width);
    }
    else
    {
        let surface = surfaceAt(search.object, search.ray(), search.t);
        boundary = findCrease(search.ray(), search.medium(), search.object, search.t, surface, search.width,
                              spareNumber(batch, search));
    }
    // A shadow ray's radiance jumps only at a seam of its area light, and only rays on the light's side look for it.
    if ((search.slot() & kShadowRaySlot) != 0)
        boundary.edge = boundary.edge.object == search.object ? Edge() : boundary.edge.scaled(2);
    finishSearch(batch, FoundEdge(boundary, float3(0), entry, Span(0, 0)));
}

/// A path that stands in for another which has reached an edge. So it cannot scatter before that.
struct AcrossEdge : IPathObserver
{
    uint firstBounce;
    bool leavesCaustics;

    override bool hasPhotons()
    {
        return kHasCaustics && leavesCaustics;
    }

    override float3 flightRates(Path path, Medium medium)
    {
        return path.bounce == firstBounce ? float3(0) : medium.scattering;
    }
}

/// The same random numbers on both sides of an edge keep the noise of their difference low.
float3 radianceAcross(Batch batch, PathSegment segment, int medium, BoundarySample boundary)
{
    let sample = CameraSample.draw(batch, segment.path);
    let setting = PathSetting(sample.sampler, batch.maxBounces, Eye.at(batch.view, sample.point));
    var path = Path.along(boundary.across, medium);
    path.pdf = max(segment.pdf, 0);
    path.history = segment.pdf == kAfterCaster ? PathHistory.Caustic
                   : segment.pdf > 0           ? PathHistory.Diffuse
                                               : PathHistory.Specular;
    path.bounce = segment.bounce();
    var observer = AcrossEdge(segment.bounce(), batch.hasPhotons != 0);
    // An area light's MIS weight goes by where the ray set out from, not by where the shifted one starts.
    var misRay = segment.ray();
    while (path.advance(observer, setting, misRay))
        misRay = path.ray;
    if (!kHasMedia || medium == kNoObject)
        return path.radiance;

    let filling = mediumIn(Fixed.at(0), medium);
    let reached = FlightSampler.of(recordedRates(medium, filling), segment.throughput).survival(boundary.edge.t);
    let skipped = dot(boundary.across.origin - segment.origin, segment.direction);
    return path.radiance * filling.transmittance(skipped) / max(reached, 1e-30);
}

/// An unoccluded shadow ray loses its radiance across an edge. One that misses its area light gains it at its outline.
float3 shadowRayJump(PathSegment segment, EdgeSearch search, Edge edge)
{
    let isUnoccluded = segment.lightT >= 0;
    if (isUnoccluded && edge.object == segment.emitter)
        return float3(0);
    var hit = isUnoccluded ? Hit(search.object, search.t, 0, 0) : Hit(edge.object, edge.t, 0, 0);
    if (kHasAreaLights && hit.exists())
        hit.face = faceAt(hit.object, search.ray().at(hit.t));
    let shadowRay = ShadowRay(search.ray(), search.medium(), 0, segment.emitter);
    return segment.lightWeight * shadowRay.radiance(hit) * (isUnoccluded ? -1 : 1);
}

[shader("compute")]
[numthreads(256, 1, 1)]
void evaluateEdges(uint3 thread: SV_DispatchThreadID, uniform Batch batch, uniform uint count)
{
    if (thread.x >= count)
        return;
    var found = foundEdges[thread.x];
    let search = searches[found.search];
    var weight = search.weight;
    if ((search.slot() & kCreaseSlot) == 0)
    {
        weight *= found.boundary.edge.fieldWeight;
        let object = found.boundary.edge.object;
        let u = float2((hash(~search.seed()) >> 8) / 16777216.0, spareNumber(batch, search));
        let depth = search.slot() == 0 && batch.isOutline == 0 ? u.y * rimDepthOf(object, search.width) : 0;
        found.boundary =
            refineSilhouette(object, search.ray(), search.medium(), found.interval, search.width, depth, u.x);
    }
    found.boundary.edge = found.boundary.edge.scaled(weight);
    if (found.boundary.edge.exists())
    {
        let segment = segments[search.segment];
        if (batch.isOutline != 0)
            found.across = isOutlined(found.boundary.edge.object) ? 1 : 0;
        else if ((search.slot() & kShadowRaySlot) != 0)
            found.across = shadowRayJump(segment, search, found.boundary.edge);
        else
            found.across = radianceAcross(batch, segment, search.medium(), found.boundary);
        foundEdges[thread.x] = found;
        segments[search.segment].edgeSlots[search.slot()] = thread.x;
    }
    if (!loopsWereWhole())
        tapeStatus[0].wasCutShort = 1;
}
