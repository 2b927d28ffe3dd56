// A recorded segment as a differentiable function. Both modes differentiate this, one segment at a time, so no loop is
// differentiated (after Vicini, Speierer and Jakob, "Path Replay Backpropagation", 2021). This is the interior term
// of docs/theory.md.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.gradients.camera_sample;
import engine.gradients.moving_surface;
import engine.gradients.tape;
import engine.gradients.tracked;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.mesh_memory;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.vertex;
import scene_features;
import scene_types;

[Differentiable]
DRay movingCameraRay(no_diff Tracked source, no_diff CameraSample sample)
{
    return cameraRay(source, sample.view, sample.point, sample.lens);
}

/// What a segment yields for a throughput of 1, without its boundary terms.
struct SegmentResult : IDifferentiable
{
    float3 radiance;
    float3 weight;
    DRay next;
    /// The change of the distance to its own hit.
    float hitChange;
    MovingRay shadowRay;
}

/// All that a replay needs and that has no derivative.
struct Replay
{
    PathSegment segment;
    MediumSegment inMedium;
    CameraSample sample;
    /// The ray's hit, also if it scatters before that.
    Interaction found;
    VertexSample u;
    bool scatters;
    /// 1, or 0 if the interior term is left out.
    float interior;

    static Replay of(Batch batch, uint entry)
    {
        let segment = segments[entry];
        let inMedium = mediumSegmentAt(entry, segment.object);
        let sample = CameraSample.draw(batch, segment.path);
        var found = Interaction();
        if (segment.object != kNoObject)
            found = sample.hitOf(segment, inMedium.solids);
        // The normals of a smooth mesh among the operands turn as a hit slides over it.
        if (kHasMeshOperands)
            isTakingShadingNormals = true;
        return { segment,
                 inMedium,
                 sample,
                 found,
                 VertexSample.draw(sample.sampler, segment.bounce()),
                 segment.bounce() < batch.maxBounces && batch.isOutline == 0,
                 (batch.terms & kInteriorTerm) != 0 && batch.isOutline == 0 ? 1.0 : 0.0 };
    }
}

[Differentiable]
float3 movingEscapedRadiance(no_diff Tracked source, no_diff PathSegment segment, float3 direction)
{
    var radiance = skyRadiance(source, direction, segment.pdf);
    if (kHasLights && segment.emitter >= 0)
        radiance += distantLightRadiance(source, segment.emitter, direction, segment.pdf);
    return radiance;
}

/// The recorded hit, with the derivatives of `surface`.
[Differentiable]
Interaction movingInteraction(no_diff Tracked source, no_diff Interaction found, Surface surface)
{
    let owner = found.solids.owner;
    var normal = surface.normal;
    var at = surface.at;
    if (kHasMedia && owner != found.object)
    {
        normal *= dot(found.face.normal, found.surface.normal);
        let local = movingObject(source, owner).toObject(surface.position);
        let uv = shapeCoordinates(objects[owner].shapeType, source.record(objects[owner].shapeQuad), local).uv;
        at = TexturePoint(local, found.face.at.normal, uv, false, Footprint());
    }
    let withFootprint =
        TexturePoint(at.position, at.normal, at.uv, found.face.at.hasCoordinates, found.face.at.footprint);
    return { found.object, surface, found.solids,
             Surface(surface.position, normal, withFootprint, found.face.rayOffset, surface.gradientLength,
                     found.face.face, found.face.faceNormal) };
}

/// `ray` has the value that was recorded. Only the derivatives of the result mean anything.
[Differentiable]
SegmentResult replay(no_diff Tracked source, no_diff Replay given, DRay ray)
{
    let segment = given.segment;
    let medium = given.inMedium.medium;
    let isInMedium = kHasMedia && given.inMedium.scatters != 0;
    var site = given.found;
    var hitChange = 0.0;
    if (segment.object != kNoObject)
    {
        let motion = no_diff segment.motion();
        let hit = movingHit(source, segment.object, ray, segment.t, given.found.surface, !motion.isAtCrease,
                            6283 * no_diff given.u.roulette(), motion.rimWeight);
        site = movingInteraction(source, given.found, hit.surface);
        hitChange = hit.change;
    }

    var scale = float3(given.interior);
    if (kHasMedia && medium != kNoObject)
    {
        // A point at which the ray scatters keeps its share of the way to the hit, so that it stays in the medium.
        let stretch = 1 + hitChange / max(segment.t, 1e-20);
        let length = given.inMedium.flightLength * stretch;
        scale *= flightValue(mediumIn(source, medium), length, isInMedium) *
                 ((isInMedium ? stretch : 1) / given.inMedium.flightPdf);
        if (isInMedium)
            site = Interaction.inMedium(ray.at(length), medium);
    }

    var radiance = float3(0);
    if (!isInMedium && segment.object == kNoObject)
    {
        if (!kIsTransparent || no_diff segment.bounce() > 0)
            radiance = movingEscapedRadiance(source, segment, ray.direction);
    }
    else if (!isInMedium && !(segment.pdf == kAfterCaster && objects[given.inMedium.solids.owner].has(kIsSmallLight)))
    {
        let owner = given.inMedium.solids.owner;
        let misWeight =
            owner == segment.object ? no_diff areaLightMisWeight(owner, no_diff segment.ray(), segment.pdf) : 1;
        radiance = emittedRadiance(source, owner, site.face, segment.direction) * misWeight;
    }

    var weight = float3(0);
    var next = ray;
    var shadowRay = ray;
    var lightHitChange = 0.0;
    if (given.scatters && (isInMedium || segment.object != kNoObject))
    {
        let vertex = shadeVertex(source, site, ray.direction, given.u, float3(0), true);
        let light = vertex.emitterSample.light;
        weight = vertex.bsdfSample.weight * segment.rouletteWeight;
        next = site.spawn(vertex.bsdfSample.wi);
        shadowRay = site.spawn(light.direction);
        if (hasEmitters() && segment.lightT >= 0)
        {
            var incident = float3(1);
            var distance = light.distance;
            let lightObject = segment.emitter;
            if (kHasAreaLights && lightObject != kNoObject)
            {
                let found = no_diff surfaceAt(lightObject, detach(shadowRay), segment.lightT);
                let onLight = movingHit(source, lightObject, shadowRay, segment.lightT, found, false, 0, 1);
                let isClosed = no_diff Geometry(lightObject).isClosed();
                incident = emittedRadiance(source, lightObject, onLight.surface,
                                           isClosed ? -found.normal : detach(light.direction));
                lightHitChange = onLight.change;
                distance = segment.lightT + onLight.change;
            }
            let around = no_diff site.mediumTowards(detach(light.direction), segment.direction, medium);
            if (kHasMedia && around != kNoObject)
            {
                let way = segment.lightT < kInfinity ? distance : no_diff lengthIn(around, kInfinity);
                incident *= mediumIn(source, around).transmittance(way);
            }
            radiance += light.weight * incident;
        }
    }
    return { scale * radiance, scale * weight, next, hitChange, MovingRay(shadowRay, lightHitChange) };
}

/// What a vertex multiplies the light of its two rays by.
struct VertexWeights : IDifferentiable
{
    float3 light;
    float3 bsdf;
}

/// The part of `replay` that has a derivative where no ray moves.
[Differentiable]
VertexWeights replayShading(no_diff Tracked source, no_diff Replay given)
{
    let vertex = shadeVertex(source, given.found, given.segment.direction, given.u, float3(0), true);
    return { vertex.emitterSample.light.weight, vertex.bsdfSample.weight };
}
