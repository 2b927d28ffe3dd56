// A recorded segment as a differentiable function. Both modes differentiate this, one segment at a time, so no loop is
// differentiated (after Vicini, Speierer and Jakob, "Path Replay Backpropagation", 2021).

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

/// The outcome of a segment, for a throughput of 1, less what its edges add.
struct Outcome : IDifferentiable
{
    float3 radiance;
    float3 weight;
    DRay next;
    /// The change of the distance to its own hit.
    float hitChange;
    MovingRay aimed;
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
float3 movingEscapedLight(no_diff Tracked source, no_diff PathSegment segment, float3 direction)
{
    var radiance = skyLight(source, direction, segment.pdf);
    if (kHasLights && segment.emitter >= 0)
        radiance += distantLight(source, segment.emitter, direction, segment.pdf);
    return radiance;
}

/// `ray` has the value that was recorded. Only the derivatives of the outcome mean anything.
[Differentiable]
Outcome replay(no_diff Tracked source, no_diff Replay given, DRay ray)
{
    let segment = given.segment;
    let object = segment.object;
    var radiance = float3(0);
    var weight = float3(0);
    var next = ray;
    var hitChange = 0.0;
    var aimedRay = ray;
    var aimedChange = 0.0;
    if (object == kNoObject)
    {
        radiance = movingEscapedLight(source, segment, ray.direction);
    }
    else
    {
        let hit = movingHit(source, object, ray, segment.t, given.found, true, 6283 * no_diff given.u.roulette());
        let surface = hit.surface;
        hitChange = hit.change;
        radiance = emitted(source, object, surface, segment.direction) *
                   no_diff lampShare(object, no_diff segment.ray(), segment.pdf);
        if (given.scatters)
        {
            let vertex = shadeVertex(source, object, surface.position, surface.normal, surface.at, ray.direction,
                                     given.u, true);
            weight = vertex.onward.weight * segment.boost;
            next = surface.spawn(vertex.onward.wi);
            aimedRay = surface.spawn(vertex.aimed.light.direction);

            var arriving = float3(segment.aimedT < 0 ? 0 : 1);
            let lamp = segment.emitter;
            if (kHasLamps && segment.aimedT >= 0 && lamp != kNoObject)
            {
                let found = no_diff surfaceAt(lamp, detach(aimedRay), segment.aimedT);
                let onLamp = movingHit(source, lamp, aimedRay, segment.aimedT, found, false, 0);
                arriving = emitted(source, lamp, onLamp.surface, -found.normal);
                aimedChange = onLamp.change;
            }
            if (hasEmitters())
                radiance += vertex.aimed.light.weight * arriving;
        }
    }
    return { given.interior * radiance, given.interior * weight, next, hitChange, MovingRay(aimedRay, aimedChange) };
}
