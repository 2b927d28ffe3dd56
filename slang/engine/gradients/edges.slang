// The boundary term's edges. Where the radiance along a ray is discontinuous, differentiating its shading misses the
// motion of the jump. So a ray within a narrow band of an edge counts as lying on it, with the weight 1 / the band's
// width (Wang, Deng, Zhang, Jakob and Marschner, "A Simple Approach to Differentiable Rendering of SDFs", 2024).
// The band biases the result by about its width over the size of the feature. No derivative flows through this file.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.geometry.traversal;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;

/// After this many steps, a ray that skims an object lengthens them.
static const int kFineApproachSteps = 128;
static const int kBisections = 7;

/// Of a triangle's width, for the band around its edges; and the least turn of the normal that counts there.
static const float kFaceShare = 0.1;
static const float kLeastFacetTurn = 1e-3;

/// An edge near a ray. As things move, the coverage of its far side changes by
///     fieldWeight * (the change of `object`'s field at `point`, which moves with the ray at `t`)
///     + hitWeight * (the change of the ray's own hit distance).
struct Edge
{
    float3 point = float3(0);
    float t = 0;
    int object = kNoObject;
    float fieldWeight = 0;
    float hitWeight = 0;

    bool exists()
    {
        return object != kNoObject;
    }

    Edge scaled(float factor)
    {
        return { point, t, object, factor * fieldWeight, factor * hitWeight };
    }
}

/// An edge, and a ray just across it.
struct BoundarySample
{
    Edge edge = Edge();
    DRay across = DRay();
}

/// A parallel ray that starts shortly before `t`, so that it is clear of whatever the ray itself set out from.
DRay shiftedRay(DRay ray, float t, float3 shift, float width)
{
    return { ray.at(t - min(0.5 * t, 32 * width)) + shift, ray.direction };
}

/// An interval of a ray around a closest approach to an object, and how many such intervals it was chosen from.
struct Approach
{
    int object;
    Span interval;
    uint count;
}

/// Counts the intervals of a ray that hold a minimum of an object's field within `width` of zero, and keeps one of them
/// or `chosen`, by reservoir sampling. Of the minima in one passage through the band, as over the edges of a mesh, only
/// the least is a silhouette.
struct FindApproach : IShapeQuery<Approach>
{
    int object;
    LocalRay local;
    Span span;
    /// -1 for a ray inside the object.
    float side;
    float width;
    uint seed;
    Approach chosen;

    Approach ask<T : ISDF>(T shape)
    {
        var found = chosen;
        let size = objects[object].size;
        let end = min(span.far, span.near + 1e4 * size);
        // The last two samples, as (t, distance). The first cannot be a minimum.
        var before = float2(span.near, -kInfinity);
        var last = before;
        var t = span.near;
        // That of this passage so far.
        var nearest = 1.5 * width;
        var interval = Span(0, 0);
        for (int i = 0;; ++i)
        {
            let distance = shape.dist(local.ray.at(t)) * side * objects[object].stepScale;
            if (last.y > 0 && last.y < nearest && last.y < before.y && last.y <= distance)
            {
                nearest = last.y;
                interval = { before.x / local.scale, t / local.scale };
            }
            let isOver = !(t < end) || distance < -width;
            if (nearest < 1.5 * width && (isOver || distance > 1.5 * width))
            {
                if (hash(seed + found.count) % ++found.count == 0)
                    found = { object, interval, found.count };
                nearest = 1.5 * width;
            }
            if (isOver)
                break;
            before = last;
            last = float2(t, distance);
            let least = i < kFineApproachSteps ? (0.4 + 0.02 * i) * width : 8 * longestBlindStep(t, size);
            t = min(t + max(distance, least), end);
        }
        return found;
    }
}

/// An object's field at a point of a ray, with its gradient in the world.
FieldSample fieldAlong(int object, DRay ray, float t)
{
    let space = ObjectSpace.of(object);
    var field = sampleClearance(object, space.point(ray.at(t)));
    field.gradient = space.worldGradient(field.gradient);
    return field;
}

/// Bisects an interval down to the closest approach, which is a silhouette point if it lies within the band. The ray
/// across it passes at least `depth` under the silhouette.
BoundarySample refineSilhouette(int object, DRay ray, int medium, Span span, float width, float depth, float u)
{
    // The field falls at `span.near` and rises at `span.far`.
    var falling = FieldSample(kInfinity, -ray.direction, false);
    var rising = FieldSample(kInfinity, ray.direction, false);
    let side = Geometry(object).sideOf(object == medium);
    [loop]
    for (int i = 0; i < kBisections; ++i)
    {
        let middle = 0.5 * (span.near + span.far);
        var field = fieldAlong(object, ray, middle);
        field.distance *= side;
        field.gradient *= side;
        if (dot(field.gradient, ray.direction) < 0)
        {
            span.near = middle;
            falling = field;
        }
        else
        {
            span.far = middle;
            rising = field;
        }
    }
    // At a sharp edge neither side is tangent to the ray, but this mixture is. One side stands for it at random.
    let descent = -dot(falling.gradient, ray.direction);
    let ascent = dot(rising.gradient, ray.direction);
    var fallingWeight = ascent / max(ascent + descent, 1e-30);
    if (max(falling.distance, rising.distance) == kInfinity)
        fallingWeight = falling.distance < rising.distance ? 1 : 0;
    let gradient = lerp(rising.gradient, falling.gradient, fallingWeight);
    let gradientLength = max(length(gradient), 1e-18);
    let gap = min(falling.distance, rising.distance) / gradientLength;
    if (!(gap > 0 && gap < width))
        return BoundarySample();
    let t = u < fallingWeight ? span.near : span.far;
    return { Edge(ray.at(t), t, object, -side / (gradientLength * width), 0),
             shiftedRay(ray, t, gradient * (-(gap + max(depth, 0.03 * width)) / gradientLength), width + 3 * depth) };
}

/// One of the approaches of a ray before `far`, chosen uniformly. Boxes must have a margin of `width`.
Approach findApproach(DRay ray, int medium, float far, float width, uint seed)
{
    let probe = RayProbe.along(ray, far);
    var traversal = BvhTraversal.along(ray.direction);
    var chosen = Approach(kNoObject, Span(1, 0), 0);
    while (true)
    {
        let object = traversal.next(probe);
        if (object == kNoObject)
            break;
        let local = LocalRay.of(object, ray);
        let localWidth = width / objects[object].leastScale;
        let reach = Span(0, local.fromWorld(far));
        let span = shapeBounds(object).grown(3 * localWidth).clip(local.ray, reach);
        if (span.isEmpty() || isHiddenIn(medium, object))
            continue;
        let side = Geometry(object).sideOf(object == medium);
        chosen = Geometry(object).askClearance<Approach>(
            FindApproach(object, local, span, side, localWidth, seed, chosen));
    }
    return chosen;
}

/// A crease of one object, or a seam where two cut through each other, next to a ray's hit. A neighbour ray, `width`
/// away in a random direction, looks for a second face whose plane crosses the first between the two rays.
BoundarySample findCrease(DRay ray, int medium, int object, float t, Surface surface, float width, float u)
{
    // The band must be narrow beside a triangle, or the neighbour would pass over other edges.
    if (kHasMeshes)
        width = min(width, max(kFaceShare * Geometry(object).widthOf(surface.face),
                               10 * standoffAt(object, surface.at.position)) * objects[object].leastScale);
    let shift = Frame.around(ray.direction).toWorld(float3(width * sampleCircle(u), 0));
    let neighbour = shiftedRay(ray, t, shift, width);
    let other = trace(neighbour, medium, 64 * width);
    if (!other.exists())
        return BoundarySample();
    let point = neighbour.at(other.t);
    var field = sampleHit(other.object, other.face, neighbour, other.t).field;
    field.gradient = ObjectSpace.of(other.object).worldGradient(field.gradient);
    let normal = directionOr(field.gradient, surface.faceNormal);
    let facing = float2(dot(surface.faceNormal, ray.direction), dot(normal, ray.direction));
    let turn = length(normal - surface.faceNormal);
    let areFacets = other.object == object && other.face != surface.face;
    if (turn < (areFacets ? kLeastFacetTurn : 0.05) || facing.x * facing.y <= 0 ||
        min(abs(facing.x), abs(facing.y)) < 0.01)
        return BoundarySample();

    // How much deeper the first plane lies than the second, on this ray, and how that changes across rays.
    let depthGap = dot(surface.position - point, normal) / facing.y;
    let depthGapGradient = normal / facing.y - surface.faceNormal / facing.x;
    let crossesAt = -depthGap / dot(depthGapGradient, shift);
    if (!(crossesAt > 0 && crossesAt < 1))
        return BoundarySample();

    let apex =
        hitOnPlane(DRay(surface.position + crossesAt * shift, ray.direction), surface.position, surface.faceNormal);
    let geometry = Geometry(other.object);
    let localApex = ObjectSpace.of(other.object).point(apex);
    let gradientLength = length(field.gradient);
    if (kHasMeshes && areFacets)
    {
        // Smooth shading hides an edge.
        let atApex = fieldQuery(object, localApex, float3(0), false);
        let here = sampleFace(object, surface.face, atApex, float3(0)).shadingNormal;
        let there = sampleFace(object, other.face, atApex, float3(0)).shadingNormal;
        if (distance(here, there) < kLeastFacetTurn)
            return BoundarySample();
    }
    // The planes of a round surface cross too, but off the surface, by an eighth of the chord times the turn.
    // Those of two objects cross in the gap between them.
    if (abs(geometry.clearance(Fixed.at(0), localApex)) >
        0.04 * turn * distance(point, surface.position) * gradientLength + (areFacets ? objects[object].tolerance : 0))
        return BoundarySample();

    // The neighbour is across an edge for rays within width / pi of it, on average, and both sides find the edge.
    let weight = -sign(depthGap) * kPi / (2 * width * length(depthGapGradient));
    let standoff = standoffAt(other.object, ObjectSpace.of(other.object).point(point));
    let lifted = point - sign(facing.y) * standoff * objects[other.object].leastScale * normal;
    let slope = gradientLength * (geometry.isTwoSided() ? -abs(facing.y) : facing.y);
    return { Edge(lifted, t, other.object, weight / slope, weight), neighbour };
}

/// The horizon of an endless object, for a ray that leaves the scene just over it. Its band is an angle.
BoundarySample findHorizon(DRay ray, float angle)
{
    let far = 1e4 * sceneHeader[0].typicalSize;
    var boundary = BoundarySample();
    // Endless objects come first in the hierarchy.
    for (uint node = 0; node < sceneHeader[0].nodeCount; ++node)
    {
        if (!nodes[node].box().isEndless())
            break;
        let object = Node.objectOf(nodes[node].enter);
        let field = fieldAlong(object, ray, far);
        let gradientLength = max(length(field.gradient), 1e-18);
        let rise = dot(field.gradient, ray.direction) / gradientLength;
        // A ray that starts on the object has no horizon. Nor has a field that does not go on as it began.
        let height = field.distance / gradientLength - rise * far;
        if (rise > 0 && rise < angle && height > 1e-3 * sceneHeader[0].typicalSize && height < 0.01 * far)
        {
            let lower = ray.direction - field.gradient * ((rise + min(0.1 * angle, 1e-3)) / gradientLength);
            boundary = { Edge(ray.at(far), far, object, -1 / (gradientLength * far * angle), 0),
                         DRay(ray.origin, normalize(lower)) };
        }
    }
    return boundary;
}
