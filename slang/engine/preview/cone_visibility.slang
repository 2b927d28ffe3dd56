// Soft shadows and occlusion, both as the visibility of a cone. A field tells how near a ray comes to a shape, so one
// ray can stand for the whole cone (after Quilez, "Soft shadows in raymarched SDFs").

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.trace;
import engine.geometry.traversal;
import engine.scene.loading;
import engine.scene.tables;
import scene_features;

/// These allow a cone 48 steps through one object.
static const float kFirstConeStride = 0.05;
static const float kConeStrideGain = 0.01;
static const float kLastConeStride = 0.525;

/// Below this a cone counts as fully occluded.
static const float kMinVisibility = 0.02;

struct ConeQuery
{
    DRay ray;
    /// The radius that the cone gains for each unit of length.
    float spread;
    Span reach;
    /// 1 / the distance of a point light. The cone narrows again towards it, or things beside it would cast shadows.
    float taper;
    /// The object that the ray starts on, and the length of its field's gradient there.
    int object;
    float gradientLength;
    /// That of the ray's start.
    int medium;

    float radiusAt(float t)
    {
        return spread * t * max(1 - t * taper, 0.02);
    }
}

/// What a cone must allow for in an object's field.
struct FieldCorrection
{
    /// 0 unless the object has skins (see `Object`); then the least height at which one can be told from a solid.
    float skinTolerance;
    /// 0 if its slope is about 1; else the least that it is divided by.
    float leastSlope;
}

struct FieldProbe
{
    float field;
    bool isSkin;
}

/// The field at `p`, divided by its own slope if that is not about 1. If it is below `near`, also whether the nearest
/// surface is only a skin: the field is then the same at the mirror image of `p` behind it. One loop takes all five
/// samples, so that `dist` is compiled once.
FieldProbe probeField<T : ISDF>(T shape, float3 p, float near, FieldCorrection correction)
{
    var probe = FieldProbe(0, false);
    var here = 0.0;
    var gradient = float3(0);
    var q = p;
    [loop]
    for (int i = 0;; ++i)
    {
        let field = shape.dist(q);
        here = i == 0 ? field : here;
        probe.field = here;
        if (shape.exactness() != Exactness.Unknown)
            break;
        let step = max(correction.leastSlope > 0 ? near : 0.05 * here, correction.skinTolerance);
        gradient = select(int3(1, 2, 3) == i, float3((field - here) / step), gradient);
        if (correction.leastSlope > 0)
            probe.field /= max(length(gradient), correction.leastSlope);
        let maySkin = correction.skinTolerance > 0 && probe.field < near && probe.field > -correction.skinTolerance;
        if (maySkin && (i == 4 || probe.field < 4 * correction.skinTolerance))
        {
            probe.isSkin = abs(field - here) < 0.02 * here + correction.skinTolerance;
            break;
        }
        if (i == 4 || (!maySkin && (correction.leastSlope == 0 || i == 3)))
            break;
        q = i < 3 ? p + select(int3(0, 1, 2) == i, float3(step), float3(0))
                  : p - gradient * (2 * here / max(dot(gradient, gradient), 1e-12));
    }
    return probe;
}

struct MarchCone : IShapeQuery<float>
{
    ConeQuery cone;
    /// The ray in the object's space, with t still measured in the world.
    float3 origin;
    float3 direction;
    Span span;
    Bounds box;
    float worldPerField;
    float leastScale;
    float visibility;
    FieldCorrection correction;

    float ask<T : ISDF>(T shape)
    {
        var least = visibility;
        var t = span.near;
        // Where the cone leaves the box, unless its reach ends first.
        let exit = span.far < cone.reach.far ? span.far : kInfinity * 2;
        // The least step, for each unit of the radius.
        for (var stride = kFirstConeStride; stride < kLastConeStride; stride += kConeStrideGain)
        {
            let p = origin + t * direction;
            let radius = cone.radiusAt(t);
            let probe = probeField(shape, p, least * radius / worldPerField, correction);
            // The box helps a field that understates distances.
            let field = probe.field * worldPerField;
            let mayUnderstate = field > 0 && shape.exactness() == Exactness.Unknown;
            let distance = mayUnderstate ? max(field, box.distanceTo(p) * leastScale) : field;
            least = probe.isSkin ? least : min(least, distance / radius);
            // Short steps inside the cone find the nearest approach without bands. It is often at the end of the reach.
            let next = t + max(distance - 0.5 * min(distance, radius * least), stride * radius);
            if (any(bool3(least < kMinVisibility, t >= cone.reach.far, next > exit)))
                break;
            t = min(next, span.far);
        }
        return least;
    }
}

/// 1 for an unoccluded cone, falling to 0 as something reaches its axis.
float coneVisibility(ConeQuery cone)
{
    let probe = ConeProbe.around(cone.ray, cone.spread, cone.reach);
    var traversal = BvhTraversal.along(cone.ray.direction);
    var visibility = 1.0;
    while (visibility >= kMinVisibility)
    {
        let object = traversal.next(probe);
        if (object == kNoObject)
            break;
        // What lies under water is lit through it, and through the glass around that.
        if (kHasMedia && cone.medium != kNoObject && objects[object].has(kHasMedium))
            continue;
        // A cone must clear the face that it starts on, but no other.
        let skipped = object == cone.object ? cone.reach.near : 0.05 * cone.reach.near;
        let axis = LocalRay.of(object, DRay(cone.ray.at(skipped), cone.ray.direction));
        if (Geometry(object).isPiercedBy(axis.ray, axis.fromWorld(cone.reach.far - skipped)))
            return 0;
        let span = probe.clip(nodes[traversal.leaf]);
        let space = ObjectSpace.of(object);
        let leastScale = objects[object].leastScale;
        let isMeasured = kHasSteepShapes && objects[object].stepScale != 1;
        let correction = FieldCorrection(objects[object].has(kHasSkins) ? 10 * objects[object].tolerance : 0,
                                         isMeasured ? 0.5 * objects[object].usualSlope : 0);
        var worldPerField = leastScale;
        if (!isMeasured)
            worldPerField = object == cone.object ? 1 / cone.gradientLength : leastScale * objects[object].stepScale;
        let query = MarchCone(cone, space.point(cone.ray.origin), space.direction(cone.ray.direction), span,
                              shapeBounds(object), worldPerField, leastScale, visibility, correction);
        visibility = Geometry(object).askClearance<float>(query);
    }
    return visibility < kMinVisibility ? 0 : visibility;
}
