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

/// After a non-specular bounce, only every so many samples look for creases, and count that many times over.
static const uint kCreasePeriod = 4;

/// In radians. A non-specular bounce blurs what it sees by itself, so its footprint may be wide.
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
    float etaScale;
    uint bounce;
    /// Only mirrors and clear glass so far.
    bool isSpecular;
    /// A curved mirror shrinks a texture and sweeps it fast. Without a footprint to match, its derivative is all noise.
    RayDifferentials differentials;

    static Recorder start(Batch batch, uint path)
    {
        let sample = CameraSample.draw(batch, path);
        let ray = cameraRay(Fixed.at(0), batch.view, sample.point, sample.lens);
        return { batch, path, sample, ray, 0, float3(1), 1, 0, true, sample.differentials() };
    }

    /// Traces the next segment, which is to lie at `entry` on the tape.
    [mutating]
    PathSegment record(uint entry)
    {
        let hit = trace(ray);
        PathSegment segment = { ray.origin, pdf, ray.direction, hit.t, throughput, hit.object, float3(0), 0, float3(0),
                                -1, float3(0), -1, kNoEntry, path, footprintWidthAt(hit.t), bounce,
                                { kNoEntry, kNoEntry, kNoEntry, kNoEntry } };
        let u = VertexSample.draw(sample.sampler, bounce);
        let width = batch.edgeWidth * (isSpecular ? batch.cameraBandScale : 1);
        let search = EdgeSearch(ray.origin, hit.t, ray.direction, hit.object, entry, 0, width, 1);
        if ((batch.terms & (isSpecular ? kSilhouetteTerm : kShadowTerm)) != 0)
            queueEdgeSearch(search, (hit.exists() || pdf == 0) && batch.isOutline == 0, isSpecular ? 1 : kCreasePeriod);

        if (batch.isOutline != 0)
            segment.radiance = isOutlined(hit.object) ? 1 : 0;
        else if (!hit.exists())
            recordEscape(segment);
        else
            recordVertex(segment, u, entry);
        return segment;
    }

    float footprintWidthAt(float t)
    {
        return kHasTextures ? max(length(differentials.dx.at(t)), length(differentials.dy.at(t))) : 0;
    }

    void queueEdgeSearch(EdgeSearch search, bool mayHaveCrease, uint creasePeriod)
    {
        uint entry;
        InterlockedAdd(tapeStatus[0].silhouetteSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[entry] = search;
        if (!mayHaveCrease || (sample.index + bounce) % creasePeriod != 0)
            return;
        search.slot |= kCreaseSlot;
        search.weight *= creasePeriod;
        InterlockedAdd(tapeStatus[0].creaseSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[batch.searchCapacity - 1 - entry] = search;
    }

    void recordEscape(inout PathSegment segment)
    {
        segment.radiance = escapedRadiance(ray.direction, pdf);
        for (uint index = 0; kHasLights && index < sceneHeader[0].lightCount; ++index)
        {
            if (any(distantLightRadiance(Fixed.at(0), index, ray.direction, pdf) != 0))
                segment.emitter = index;
        }
    }

    [mutating]
    void recordVertex(inout PathSegment segment, VertexSample u, uint entry)
    {
        let incoming = ray.direction;
        let surface = sample.surfaceOf(segment);
        segment.radiance = emittedRadiance(Fixed.at(0), segment.object, surface, incoming) *
                           areaLightMisWeight(segment.object, ray, pdf);
        if (bounce == batch.maxBounces)
            return;

        let vertex = shadeVertex(Fixed.at(0), segment.object, surface.position, surface.normal, surface.at, incoming, u,
                                 false);
        // A black surface carries no light, but its colour has a derivative. So no ray is skipped for a weight of zero.
        let towardsLight = vertex.emitterSample.light.direction;
        let isSameSide = dot(towardsLight, surface.normal) * dot(incoming, surface.normal) < 0;
        if (hasEmitters() && (any(vertex.emitterSample.light.weight != 0) || (isSameSide && vertex.bsdfSample.pdf > 0)))
            recordShadowRay(segment, surface.spawn(towardsLight), vertex.emitterSample, entry);

        pdf = vertex.bsdfSample.pdf;
        if (kHasTextures && pdf == 0)
            differentials = specularDifferentials(segment.object, surface, ray, differentials, vertex.bsdfSample.eta);
        ray = surface.spawn(vertex.bsdfSample.wi);
        if (pdf != 0)
            differentials = coneAround(ray, batch.edgeWidth, kDiffuseSpread);
        isSpecular = isSpecular && pdf == 0;
        etaScale *= square(vertex.bsdfSample.eta);
        let maxThroughput = largest(abs(throughput * vertex.bsdfSample.weight)) * etaScale;
        let survival = ++bounce > kBouncesBeforeRoulette ? clamp(maxThroughput, 0.05, 1) : 1;
        // The floor keeps dark paths alive, since their derivatives need not be small.
        if (u.roulette() < survival && (pdf > 0 || any(vertex.bsdfSample.weight != 0)))
            segment.rouletteWeight = 1 / survival;
        segment.weight = vertex.bsdfSample.weight * segment.rouletteWeight;
        throughput *= segment.weight;
    }

    void recordShadowRay(inout PathSegment segment, DRay shadowRay, EmitterSample emitterSample, uint entry)
    {
        let hit = traceShadowRay(shadowRay, emitterSample);
        let isUnoccluded = hit.object == emitterSample.lightObject;
        segment.radiance += emitterSample.light.weight * shadowRayRadiance(shadowRay, emitterSample.lightObject, hit);
        segment.lightT = isUnoccluded ? hit.t : -1;
        segment.lightWeight = emitterSample.light.weight;
        segment.emitter = emitterSample.lightObject;

        // An occluded ray is as dark across an edge. One that only misses its area light may hit it there.
        let missesLight = emitterSample.lightObject != kNoObject && hit.t >= emitterSample.light.distance;
        if ((batch.terms & kShadowTerm) != 0 && (isUnoccluded || missesLight) && any(emitterSample.light.weight != 0))
        {
            queueEdgeSearch(EdgeSearch(shadowRay.origin, hit.t, shadowRay.direction, hit.object, entry, kShadowRaySlot,
                                       batch.edgeWidth, 1),
                            kHasAreaLights && isUnoccluded && hit.exists(), kCreasePeriod);
        }
    }
}
