// Tracing a path one segment at a time, and noting all that its derivative needs. The march is never differentiated.

import isograd;
import engine.emitters;
import engine.gradients.camera_sample;
import engine.gradients.edges;
import engine.parameters;
import engine.path;
import engine.surface;
import engine.tables;
import engine.trace;
import engine.vertex;
import scene_features;

/// The parts of a derivative, as bits. host/fit/differentiator.h describes them.
static const uint kInteriorTerm = 1;
static const uint kSilhouetteTerm = 2;
static const uint kShadowTerm = 4;

/// After a random bounce, only every so many samples look for creases, and count that many times over.
static const uint kCreasePeriod = 4;

struct GradientSettings
{
    uint maxBounces;
    /// The width of the band around edges, in the world.
    float edgeWidth;
    uint terms;
    /// The picture is 1 where a bounded object is seen and 0 elsewhere, in place of the light.
    uint isOutline;
}

/// What a path is between two segments.
struct PathState
{
    DRay ray;
    float pdf;
    float3 throughput;
    float etaSquared;
    uint bounce;
    /// Only mirrors and clear glass so far.
    bool isSharp;

    static PathState along(DRay ray)
    {
        return { ray, 0, float3(1), 1, 0, true };
    }
}

/// A ray of a path, its hit, and the ray that the hit aims at an emitter.
struct PathSegment
{
    PathState start;
    int object;
    float t;
    Edge edge;
    /// The radiance just across `edge`.
    float3 across;

    /// Where the aimed ray reaches its emitter; negative if it does not.
    float aimedT;
    Edge aimedEdge;
    /// How much more of the emitter's light arrives across `aimedEdge`.
    float3 aimedJump;
    /// For a ray that leaves the scene: a light that it sees, or -1.
    int distantLight;

    /// What the segment adds to the path, and multiplies the rest by, for a throughput of 1.
    float3 radiance;
    float3 weight;
    /// 1 / the chance of surviving the roulette; 0 if the path ends here.
    float boost;

    uint edgeTerm()
    {
        return start.isSharp ? kSilhouetteTerm : kShadowTerm;
    }
}

bool isOutlined(int object)
{
    return object != kNoObject && largest(max(-objects[object].low, objects[object].high)) < kInfinity;
}

/// Follows one sample's path.
struct Recorder
{
    GradientSettings settings;
    CameraSample sample;

    /// Traces the segment that starts at `state`, and moves `state` to its end. Without `findsEdges`, a path is the
    /// same but cheaper.
    PathSegment record(inout PathState state, bool findsEdges)
    {
        let hit = trace(state.ray);
        var segment = PathSegment(state, hit.object, hit.t, Edge(), float3(0), -1, Edge(), float3(0), -1, float3(0),
                              float3(0), 0);
        let u = VertexSample.draw(sample.sampler, state.bounce);
        var surface = Surface();
        if (hit.exists())
            surface = surfaceNear(hit.object, state.ray.at(hit.t), state.ray.direction);
        if (findsEdges && (settings.terms & segment.edgeTerm()) != 0)
            noteEdge(segment, hit, surface, asuint(u.roulette()));

        if (settings.isOutline != 0)
            segment.radiance = isOutlined(hit.object) ? 1 : 0;
        else if (!hit.exists())
            noteEscape(segment);
        else
            noteVertex(segment, state, surface, u, findsEdges);
        return segment;
    }

    void noteEdge(inout PathSegment segment, Hit hit, Surface surface, uint seed)
    {
        let start = segment.start;
        var crossing = findSilhouette(start.ray, hit.t, settings.edgeWidth, seed);
        let period = start.isSharp ? 1 : kCreasePeriod;
        if (hit.exists() && (sample.index + start.bounce) % period == 0)
        {
            var crease = findCrease(start.ray, hit, surface, settings.edgeWidth, seed + 1);
            crease.edge = crease.edge.scaled(period);
            // If there are both, a coin picks one to count twice.
            let isBoth = crease.edge.exists() && crossing.edge.exists();
            if (crease.edge.exists() && (!isBoth || hash(seed + 2) % 2 == 0))
                crossing = crease;
            crossing.edge = crossing.edge.scaled(isBoth ? 2 : 1);
        }
        segment.edge = crossing.edge;
        if (settings.isOutline != 0)
            segment.across = isOutlined(crossing.edge.object) ? 1 : 0;
        else if (crossing.edge.exists())
            segment.across = radianceAcross(start, crossing.across);
    }

    /// The same random numbers on both sides of an edge keep the noise of their difference low.
    float3 radianceAcross(PathState start, DRay ray)
    {
        var path = Path.along(ray);
        path.pdf = start.pdf;
        path.bounce = start.bounce;
        // Importance sampling shares a lamp by where the ray set out from, not by where the shifted one starts.
        var sharedAs = start.ray;
        while (path.advance(sample.sampler, settings.maxBounces, sharedAs))
            sharedAs = path.ray;
        return path.radiance;
    }

    void noteEscape(inout PathSegment segment)
    {
        segment.radiance = escapedLight(segment.start.ray.direction, segment.start.pdf);
        for (uint index = 0; kHasLights && index < sceneHeader[0].lightCount; ++index)
        {
            if (any(distantLight(Fixed.at(0), index, segment.start.ray.direction, segment.start.pdf) != 0))
                segment.distantLight = index;
        }
    }

    void noteVertex(inout PathSegment segment, inout PathState state, Surface surface, VertexSample u, bool findsEdges)
    {
        let incoming = state.ray.direction;
        if (state.bounce == 0)
            surface.at.footprint = sample.footprintOn(segment.object, surface, state.ray);
        segment.radiance = emitted(Fixed.at(0), segment.object, surface, incoming) *
                           lampShare(segment.object, state.ray, state.pdf);
        if (state.bounce == settings.maxBounces)
            return;

        let vertex = shadeVertex(Fixed.at(0), segment.object, surface.position, surface.normal, surface.at, incoming, u,
                                 false);
        // A black surface carries no light, but its colour has a derivative. So no ray is skipped for a weight of zero.
        let towardsLight = vertex.aimed.light.direction;
        let isSameSide = dot(towardsLight, surface.normal) * dot(incoming, surface.normal) < 0;
        if (hasEmitters() && (any(vertex.aimed.light.weight != 0) || (isSameSide && vertex.onward.pdf > 0)))
            noteAimed(segment, surface.spawn(towardsLight), vertex.aimed, findsEdges, asuint(u.roulette()) + 3);

        state.ray = surface.spawn(vertex.onward.wi);
        state.pdf = vertex.onward.pdf;
        state.isSharp = state.isSharp && vertex.onward.pdf == 0;
        state.etaSquared *= square(vertex.onward.eta);
        let strength = largest(abs(state.throughput * vertex.onward.weight)) * state.etaSquared;
        let chance = ++state.bounce > kCertainBounces ? clamp(strength, 0.05, 1) : 1;
        if (u.roulette() < chance && (vertex.onward.pdf > 0 || any(vertex.onward.weight != 0)))
            segment.boost = 1 / chance;
        segment.weight = vertex.onward.weight * segment.boost;
        state.throughput *= segment.weight;
    }

    void noteAimed(inout PathSegment segment, DRay ray, EmitterSample aimed, bool findsEdges, uint seed)
    {
        let hit = traceAimed(ray, aimed);
        let arrives = hit.object == aimed.lamp;
        let light = aimedLight(ray, aimed, hit);
        segment.radiance += aimed.light.weight * light;
        segment.aimedT = arrives ? hit.t : -1;

        // A ray that is stopped on its way sees no more across an edge. One that only misses its lamp may.
        let missesLamp = aimed.lamp != kNoObject && hit.t >= aimed.light.distance;
        if (!findsEdges || (settings.terms & kShadowTerm) == 0 || !(arrives || missesLamp))
            return;
        let edge = findSilhouette(ray, hit.t, settings.edgeWidth, seed).edge;
        segment.aimedEdge = edge;
        segment.aimedJump = -light;
        if (kHasLamps && edge.exists() && edge.object == aimed.lamp)
            segment.aimedJump += aimedLight(ray, aimed, Hit(edge.object, edge.t, 0));
    }
}
