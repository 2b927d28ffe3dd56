// A recorded segment as a differentiable function. Both modes differentiate this, one segment at a time, so no loop is
// differentiated (after Vicini, Speierer and Jakob, "Path Replay Backpropagation", 2021).

import isograd;
import engine.emitters;
import engine.gradients.camera_sample;
import engine.gradients.moving_surface;
import engine.gradients.segment;
import engine.gradients.tracked;
import engine.surface;
import engine.tables;
import engine.vertex;
import engine.view;
import scene_features;

[Differentiable]
DRay movingCameraRay(no_diff Tracked source, no_diff CameraSample sample)
{
    return cameraRay(source, sample.view, sample.point, sample.lens);
}

/// The outcome of a segment, for a throughput of 1.
struct Outcome : IDifferentiable
{
    float3 radiance;
    float3 weight;
    DRay next;
}

/// All that a replay needs and that has no derivative.
struct Replay
{
    GradientSettings settings;
    PathSegment segment;
    Surface found;
    VertexSample u;

    static Replay of(GradientSettings settings, CameraSample sample, PathSegment segment)
    {
        var found = Surface();
        if (segment.object != kNoObject)
        {
            found = surfaceNear(segment.object, segment.start.ray.at(segment.t), segment.start.ray.direction);
            if (segment.start.bounce == 0)
                found.at.footprint = sample.footprintOn(segment.object, found, segment.start.ray);
        }
        return { settings, segment, found, VertexSample.draw(sample.sampler, segment.start.bounce) };
    }
}

/// The light that arrives along an aimed ray, for each unit of its weight.
[Differentiable]
float3 movingAimedLight(no_diff Tracked source, no_diff PathSegment segment, int lamp, DRay ray)
{
    if (segment.aimedT < 0)
        return float3(0);
    if (!kHasLamps || lamp == kNoObject)
        return float3(1);
    let found = no_diff surfaceNear(lamp, detach(ray.at(segment.aimedT)), detach(ray.direction));
    let placed = movingObject(source, lamp);
    let t = segment.aimedT + hitDistanceChange(source, lamp, placed, ray, segment.aimedT, found);
    return emitted(source, lamp, movingPoint(source, lamp, placed, ray, t, found), -found.normal);
}

[Differentiable]
float3 movingEscapedLight(no_diff Tracked source, no_diff PathSegment segment, float3 direction)
{
    var radiance = skyLight(source, direction, segment.start.pdf);
    if (kHasLights && segment.distantLight >= 0)
        radiance += distantLight(source, segment.distantLight, direction, segment.start.pdf);
    return radiance;
}

/// `ray` has the value that was recorded. Terms that are switched off lose their derivative, not their value.
[Differentiable]
Outcome replay(no_diff Tracked source, no_diff Replay given, DRay ray)
{
    let segment = given.segment;
    let object = segment.object;
    var radiance = float3(0);
    var shadowEdges = float3(0);
    var weight = float3(0);
    var next = ray;
    var hitChange = 0.0;
    if (object == kNoObject)
    {
        radiance = movingEscapedLight(source, segment, ray.direction);
    }
    else
    {
        let placed = movingObject(source, object);
        hitChange = hitDistanceChange(source, object, placed, ray, segment.t, given.found);
        let point = movingPoint(source, object, placed, ray, segment.t + hitChange, given.found);
        let surface = withMovingNormal(source, object, placed, point, 6283 * no_diff given.u.roulette());
        radiance = emitted(source, object, surface, segment.start.ray.direction) *
                   no_diff lampShare(object, segment.start.ray, segment.start.pdf);
        if (segment.start.bounce < given.settings.maxBounces && given.settings.isOutline == 0)
        {
            let vertex = shadeVertex(source, object, surface.position, surface.normal, surface.at, ray.direction,
                                     given.u, true);
            weight = vertex.onward.weight * segment.boost;
            next = surface.spawn(vertex.onward.wi);
            if (hasEmitters())
            {
                let aimedRay = surface.spawn(vertex.aimed.light.direction);
                radiance += vertex.aimed.light.weight * movingAimedLight(source, segment, vertex.aimed.lamp, aimedRay);
                shadowEdges = detach(vertex.aimed.light.weight) * segment.aimedJump *
                              crossedShare(source, segment.aimedEdge, aimedRay, 0);
            }
        }
    }

    let interior = (given.settings.terms & kInteriorTerm) != 0 && given.settings.isOutline == 0 ? 1.0 : 0.0;
    let crossed = crossedShare(source, segment.edge, ray, hitChange);
    return { segment.radiance + interior * changeOf(radiance) + shadowEdges + crossed * (segment.across - segment.radiance),
             segment.weight + interior * changeOf(weight) - crossed * segment.weight, next };
}
