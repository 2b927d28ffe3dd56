// A recorded segment as a differentiable function. Both modes differentiate this, one segment at a time, so no loop is
// differentiated (after Vicini, Speierer and Jakob, "Path Replay Backpropagation", 2021). This is the interior term
// of docs/theory.md.

import isograd;
import engine.geometry.surface;
import engine.gradients.camera_sample;
import engine.gradients.moving_surface;
import engine.gradients.tape;
import engine.gradients.tracked;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.vertex;
import scene_features;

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
    CameraSample sample;
    Surface found;
    VertexSample u;
    bool scatters;
    /// 1, or 0 if the interior term is left out.
    float interior;

    static Replay of(Batch batch, PathSegment segment)
    {
        let sample = CameraSample.draw(batch, segment.path);
        var found = Surface();
        if (segment.object != kNoObject)
            found = sample.surfaceOf(segment);
        return { segment,
                 sample,
                 found,
                 VertexSample.draw(sample.sampler, segment.bounce),
                 segment.bounce < batch.maxBounces && batch.isOutline == 0,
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

/// `ray` has the value that was recorded. Only the derivatives of the result mean anything.
[Differentiable]
SegmentResult replay(no_diff Tracked source, no_diff Replay given, DRay ray)
{
    let segment = given.segment;
    let object = segment.object;
    var radiance = float3(0);
    var weight = float3(0);
    var next = ray;
    var hitChange = 0.0;
    var shadowRay = ray;
    var lightHitChange = 0.0;
    if (object == kNoObject)
    {
        radiance = movingEscapedRadiance(source, segment, ray.direction);
    }
    else
    {
        let hit = movingHit(source, object, ray, segment.t, given.found, true, 6283 * no_diff given.u.roulette());
        let surface = hit.surface;
        hitChange = hit.change;
        radiance = emittedRadiance(source, object, surface, segment.direction) *
                   no_diff areaLightMisWeight(object, no_diff segment.ray(), segment.pdf);
        if (given.scatters)
        {
            let vertex = shadeVertex(source, object, surface.position, surface.normal, surface.at, ray.direction,
                                     given.u, true);
            weight = vertex.bsdfSample.weight * segment.rouletteWeight;
            next = surface.spawn(vertex.bsdfSample.wi);
            shadowRay = surface.spawn(vertex.emitterSample.light.direction);

            var incident = float3(segment.lightT < 0 ? 0 : 1);
            let lightObject = segment.emitter;
            if (kHasAreaLights && segment.lightT >= 0 && lightObject != kNoObject)
            {
                let found = no_diff surfaceAt(lightObject, detach(shadowRay), segment.lightT);
                let onLight = movingHit(source, lightObject, shadowRay, segment.lightT, found, false, 0);
                incident = emittedRadiance(source, lightObject, onLight.surface, -found.normal);
                lightHitChange = onLight.change;
            }
            if (hasEmitters())
                radiance += vertex.emitterSample.light.weight * incident;
        }
    }
    return { given.interior * radiance, given.interior * weight, next, hitChange,
             MovingRay(shadowRay, lightHitChange) };
}
