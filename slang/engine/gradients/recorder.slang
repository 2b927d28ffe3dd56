// Tracing a path onto the tape, one segment at a time.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.gradients.camera_sample;
import engine.gradients.tape;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.path;
import engine.transport.vertex;
import scene_features;

/// After a random bounce, only every so many samples look for creases, and count that many times over.
static const uint kCreasePeriod = 4;

/// In radians. A random bounce blurs what it sees by itself, so its footprint may be wide.
static const float kDiffuseSpread = 0.02;

bool isOutlined(int object)
{
    return object != kNoObject && largest(max(-objects[object].low, objects[object].high)) < kInfinity;
}

/// Follows one sample's path.
struct Recorder
{
    Batch batch;
    uint path;
    CameraSample sample;

    DRay ray;
    float pdf;
    float3 throughput;
    float etaSquared;
    uint bounce;
    /// Only mirrors and clear glass so far.
    bool isSharp;
    /// A curved mirror shrinks a texture and sweeps it fast. Without a footprint to match, its derivative is all noise.
    RayDifferentials differentials;

    static Recorder start(Batch batch, uint path)
    {
        let sample = CameraSample.draw(batch, path);
        let ray = cameraRay(Fixed.at(0), batch.view, sample.point, sample.lens);
        return { batch, path, sample, ray, 0, float3(1), 1, 0, true, sample.differentials() };
    }

    /// Traces the next segment, which is to lie at `place` on the tape.
    [mutating]
    PathSegment record(uint place)
    {
        let hit = trace(ray);
        PathSegment segment = { ray.origin, pdf, ray.direction, hit.t, throughput, hit.object, float3(0), 0, float3(0),
                                -1, float3(0), -1, kNoEntry, path, blurAt(hit.t), bounce,
                                { kNoEntry, kNoEntry, kNoEntry, kNoEntry } };
        let u = VertexSample.draw(sample.sampler, bounce);
        let width = batch.edgeWidth * (isSharp ? batch.sharpness : 1);
        let search = Search(ray.origin, hit.t, ray.direction, hit.object, place, 0, width, 1);
        if ((batch.terms & (isSharp ? kSilhouetteTerm : kShadowTerm)) != 0)
            askForEdges(search, (hit.exists() || pdf == 0) && batch.isOutline == 0, isSharp ? 1 : kCreasePeriod);

        if (batch.isOutline != 0)
            segment.radiance = isOutlined(hit.object) ? 1 : 0;
        else if (!hit.exists())
            noteEscape(segment);
        else
            noteVertex(segment, u, place);
        return segment;
    }

    float blurAt(float t)
    {
        return kHasTextures ? max(length(differentials.dx.at(t)), length(differentials.dy.at(t))) : 0;
    }

    void askForEdges(Search search, bool mayHaveCrease, uint creasePeriod)
    {
        uint place;
        InterlockedAdd(tapeStatus[0].silhouetteSearches, 1, place);
        if (place < batch.searchRoom)
            searches[place] = search;
        if (!mayHaveCrease || (sample.index + bounce) % creasePeriod != 0)
            return;
        search.slot |= kCreaseSlot;
        search.weight *= creasePeriod;
        InterlockedAdd(tapeStatus[0].creaseSearches, 1, place);
        if (place < batch.searchRoom)
            searches[batch.searchRoom - 1 - place] = search;
    }

    void noteEscape(inout PathSegment segment)
    {
        segment.radiance = escapedLight(ray.direction, pdf);
        for (uint index = 0; kHasLights && index < sceneHeader[0].lightCount; ++index)
        {
            if (any(distantLight(Fixed.at(0), index, ray.direction, pdf) != 0))
                segment.emitter = index;
        }
    }

    [mutating]
    void noteVertex(inout PathSegment segment, VertexSample u, uint place)
    {
        let incoming = ray.direction;
        let surface = sample.surfaceOf(segment);
        segment.radiance = emitted(Fixed.at(0), segment.object, surface, incoming) *
                           lampShare(segment.object, ray, pdf);
        if (bounce == batch.maxBounces)
            return;

        let vertex = shadeVertex(Fixed.at(0), segment.object, surface.position, surface.normal, surface.at, incoming, u,
                                 false);
        // A black surface carries no light, but its colour has a derivative. So no ray is skipped for a weight of zero.
        let towardsLight = vertex.aimed.light.direction;
        let isSameSide = dot(towardsLight, surface.normal) * dot(incoming, surface.normal) < 0;
        if (hasEmitters() && (any(vertex.aimed.light.weight != 0) || (isSameSide && vertex.onward.pdf > 0)))
            noteAimed(segment, surface.spawn(towardsLight), vertex.aimed, place);

        pdf = vertex.onward.pdf;
        if (kHasTextures && pdf == 0)
            differentials = bendDifferentials(segment.object, surface, ray, differentials, vertex.onward.eta);
        ray = surface.spawn(vertex.onward.wi);
        if (pdf != 0)
            differentials = coneAround(ray, batch.edgeWidth, kDiffuseSpread);
        isSharp = isSharp && pdf == 0;
        etaSquared *= square(vertex.onward.eta);
        let strength = largest(abs(throughput * vertex.onward.weight)) * etaSquared;
        let chance = ++bounce > kCertainBounces ? clamp(strength, 0.05, 1) : 1;
        if (u.roulette() < chance && (pdf > 0 || any(vertex.onward.weight != 0)))
            segment.boost = 1 / chance;
        segment.weight = vertex.onward.weight * segment.boost;
        throughput *= segment.weight;
    }

    void noteAimed(inout PathSegment segment, DRay aimedRay, EmitterSample aimed, uint place)
    {
        let hit = traceAimed(aimedRay, aimed);
        let arrives = hit.object == aimed.lamp;
        segment.radiance += aimed.light.weight * aimedLight(aimedRay, aimed.lamp, hit);
        segment.aimedT = arrives ? hit.t : -1;
        segment.aimedWeight = aimed.light.weight;
        segment.emitter = aimed.lamp;

        // A ray that is stopped on its way sees no more across an edge. One that only misses its lamp may.
        let missesLamp = aimed.lamp != kNoObject && hit.t >= aimed.light.distance;
        if ((batch.terms & kShadowTerm) != 0 && (arrives || missesLamp) && any(aimed.light.weight != 0))
        {
            askForEdges(Search(aimedRay.origin, hit.t, aimedRay.direction, hit.object, place, kAimedSlot,
                               batch.edgeWidth, 1),
                        kHasLamps && arrives && hit.exists(), kCreasePeriod);
        }
    }
}
