// Soft shadows and occlusion, both as how much of a cone is free. A field tells how near a ray comes to a shape, so one
// ray can stand for the whole cone (after Quilez, "Soft shadows in raymarched SDFs").

import isograd;
import engine.loading;
import engine.parameters;
import engine.tables;
import engine.traversal;
import scene_types;

static const int kMaxOpennessSteps = 48;

/// Below this a cone counts as shut.
static const float kShut = 0.02;

struct OpennessQuery
{
    DRay ray;
    /// The radius that the cone gains for each unit of length.
    float spread;
    Span reach;
    /// 1 / the distance of a point light. The cone narrows again towards it, or things beside it would cast shadows.
    float taper;
    /// The object that the ray starts on, and the steepness of its field there.
    int object;
    float steepness;

    float radiusAt(float t)
    {
        return spread * t * max(1 - t * taper, 0.02);
    }
}

struct NarrowCone : IShapeQuery<float>
{
    OpennessQuery cone;
    /// The ray in the object's space, with t still measured in the world.
    float3 origin;
    float3 direction;
    Span span;
    Bounds box;
    float worldPerField;
    float leastScale;
    float openness;

    float ask<T : ISDF>(T shape)
    {
        var least = openness;
        var t = span.near;
        for (int i = 0; i < kMaxOpennessSteps; ++i)
        {
            let p = origin + t * direction;
            // The box helps a field that understates distances.
            let field = shape.dist(p) * worldPerField;
            let distance = field > 0 ? max(field, box.distanceTo(p) * leastScale) : field;
            let radius = cone.radiusAt(t);
            least = min(least, distance / radius);
            // Short steps inside the cone find the nearest approach without bands. It is often at the end of the reach.
            let next = t + max(distance - 0.5 * min(distance, radius * least), (0.05 + 0.01 * i) * radius);
            if (least < kShut || t >= cone.reach.far || (next > span.far && span.far < cone.reach.far))
                break;
            t = min(next, span.far);
        }
        return least;
    }
}

/// 1 for a free cone, falling to 0 as something reaches its axis.
float opennessOf(OpennessQuery cone)
{
    let beam = Beam.around(cone.ray, cone.spread, cone.reach);
    var walk = Walk.along(cone.ray.direction);
    var openness = 1.0;
    while (openness >= kShut)
    {
        let object = walk.next(beam);
        if (object == kNoObject)
            break;
        // A leaf is the node before the walk's next one.
        let span = beam.clip(nodes[walk.node - 1]);
        let space = ObjectSpace.of(object);
        let leastScale = objects[object].leastScale;
        let worldPerField = object == cone.object ? 1 / cone.steepness : leastScale * objects[object].stepScale;
        let query = NarrowCone(cone, space.point(cone.ray.origin), space.direction(cone.ray.direction), span,
                               shapeBounds(object), worldPerField, leastScale, openness);
        openness = withShape<float>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), query);
    }
    return openness < kShut ? 0 : openness;
}
