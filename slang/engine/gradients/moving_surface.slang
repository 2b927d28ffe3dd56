// Hits as differentiable functions of the ray and the parameters. Their values are those that tracing found.

import isograd;
import engine.geometry.surface;
import engine.gradients.edges;
import engine.gradients.tracked;
import engine.scene.loading;
import engine.scene.tables;
import scene_types;

/// A hit's motion is 1 / the cosine of its ray, whose variance has no bound. This floor costs about 1% at silhouettes.
static const float kLeastCosine = 0.01;

/// An object as its parameters place it.
struct MovingObject : IDifferentiable
{
    float3 position;
    Frame frame;
    float3 perScale;

    [Differentiable]
    float3 toObject(float3 p)
    {
        return frame.toLocal(p - position) * perScale;
    }
}

[Differentiable]
MovingObject movingObject(no_diff Tracked source, int object)
{
    let placement = loadPlacement(source.record(objects[object].placementQuad));
    return { placement.position, Frame.rotated(placement.rotation), 1 / placement.scale };
}

/// A hit in its object's space.
struct LocalHit : IDifferentiable
{
    /// Zero, with the derivative of the distance along the ray.
    float change;
    float3 position;
    float3 normal;
    float2 uv;
}

struct FollowHit : IMovingShapeQuery<LocalHit>
{
    /// The point of the ray at the recorded distance.
    float3 point;
    /// What that point and the field gain for each unit along the ray.
    no_diff float3 heading;
    no_diff float rise;
    no_diff float3 normal;
    /// The length of the field's gradient.
    no_diff float slope;
    /// To the first of the three points that `normalChange` compares.
    no_diff float3 tangent;
    no_diff float reach;
    no_diff bool turnsNormal;
    /// The standoff along the normal, towards the ray's side.
    no_diff float lift;

    [Differentiable]
    LocalHit ask<T : ISDF>(T shape)
    {
        // The implicit rule dt = -df / (grad f . direction).
        let change = -changeOf(shape.dist(point + lift * normal)) / rise;
        let position = point + change * heading;
        var turned = normal;
        if (turnsNormal)
            turned += normalChange(shape, position + lift * normal);
        return { change, position, turned, shape.coordinates(position).uv };
    }

    /// Slang cannot differentiate a derivative, so this differentiates the slope of the field between three points of
    /// the tangent plane.
    [Differentiable]
    float3 normalChange<T : ISDF>(T shape, float3 p)
    {
        let a = tangent;
        let b = -0.5 * a + 0.8660254 * cross(normal, a);
        let c = -a - b;
        let heights = float3(shape.dist(p + reach * a), shape.dist(p + reach * b), shape.dist(p + reach * c));
        // A crease among the points is no curvature; edges.slang accounts for it.
        let isSmooth = largest(abs(detach(heights) - lift * slope)) < 0.02 * reach * slope;
        let change = changeOf(heights) * (isSmooth ? 2 / (3 * reach * slope) : 0);
        return a * change.x + b * change.y + c * change.z;
    }
}

struct MovingHit : IDifferentiable
{
    Surface surface;
    /// Zero, with the derivative of the distance along the ray.
    float change;
}

/// The hit `found` of a ray at `t`. Its normal moves only if `turnsNormal`; `turn` is any random angle.
[Differentiable]
MovingHit movingHit(no_diff Tracked source, int object, DRay ray, no_diff float t, no_diff Surface found,
                    bool turnsNormal, no_diff float turn)
{
    let placed = movingObject(source, object);
    let direction = detach(ray.direction);
    let cosine = dot(found.normal, direction);
    let query = FollowHit(found.at.position + changeOf(placed.toObject(ray.at(t))),
                          detach(placed.frame.toLocal(direction) * placed.perScale),
                          found.steepness * (cosine < 0 ? min(cosine, -kLeastCosine) : max(cosine, kLeastCosine)),
                          found.at.normal, found.steepness / norm(found.at.normal * detach(placed.perScale)),
                          Frame.around(found.at.normal).toWorld(float3(cos(turn), sin(turn), 0)),
                          2e-4 * objects[object].size + 30 * objects[object].tolerance, turnsNormal,
                          no_diff standoffAt(object, found.at.position) * (cosine < 0 ? 1 : -1));
    let local = withMovingShape<LocalHit>(objects[object].shapeType, source.record(objects[object].shapeQuad), query);

    var normal = found.normal;
    if (turnsNormal)
        normal += changeOf(unit(placed.frame.toWorld(local.normal * placed.perScale)));
    let at = TexturePoint(local.position, local.normal, local.uv, found.at.hasCoordinates, found.at.footprint);
    let position = found.position + changeOf(ray.at(t + local.change));
    return { Surface(position, normal, at, found.clearance, found.steepness), local.change };
}

/// A ray, and the change of the distance to its hit.
struct MovingRay : IDifferentiable
{
    DRay ray;
    float hitChange;
}

/// The change of the share of a ray that sees across an edge.
[Differentiable]
float crossedShare(no_diff Tracked source, no_diff Edge edge, MovingRay moving)
{
    let local = movingObject(source, edge.object).toObject(edge.point + changeOf(moving.ray.at(edge.t)));
    let field = shapeDistance(objects[edge.object].shapeType, source.record(objects[edge.object].shapeQuad), local);
    return edge.fieldWeight * changeOf(field) + edge.hitWeight * moving.hitChange;
}
