// Hits as differentiable functions of the ray and the parameters. Their values are those that tracing found.

import isograd;
import engine.gradients.edges;
import engine.gradients.tracked;
import engine.loading;
import engine.surface;
import engine.tables;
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

[Differentiable]
float movingField(no_diff Tracked source, int object, float3 local)
{
    return shapeDistance(objects[object].shapeType, source.record(objects[object].shapeQuad), local);
}

/// The change of a hit's distance, by the implicit rule dt = -df / (grad f . direction).
[Differentiable]
float hitDistanceChange(no_diff Tracked source, int object, MovingObject placed, DRay ray, no_diff float t,
                        no_diff Surface found)
{
    let cosine = dot(found.normal, detach(ray.direction));
    let slope = found.steepness * (cosine < 0 ? min(cosine, -kLeastCosine) : max(cosine, kLeastCosine));
    let local = found.at.position + changeOf(placed.toObject(ray.at(t)));
    return -changeOf(movingField(source, object, local)) / slope;
}

/// The change of the unit normal at a point of the object's space. Slang cannot differentiate a derivative, so this
/// differentiates the slope of the field between three points around it in the tangent plane, at a random `turn`.
[Differentiable]
float3 normalChange(no_diff Tracked source, int object, float3 local, no_diff float3 normal, no_diff float slope,
                    no_diff float turn)
{
    let reach = 100 * objects[object].tolerance + 1e-4 * largest(abs(detach(local)));
    let tangents = Frame.around(normal);
    let a = tangents.toWorld(float3(cos(turn), sin(turn), 0));
    let b = -0.5 * a + 0.8660254 * cross(normal, a);
    let c = -a - b;
    let heights = float3(movingField(source, object, local + reach * a), movingField(source, object, local + reach * b),
                         movingField(source, object, local + reach * c));
    // A crease among the points is no curvature; edges.slang accounts for it.
    let isSmooth = largest(abs(detach(heights))) < 0.02 * reach * slope;
    let change = changeOf(heights) * (isSmooth ? 2 / (3 * reach * slope) : 0);
    return a * change.x + b * change.y + c * change.z;
}

/// The surface where a ray hits, given the change of that hit's distance. Its normals do not move yet.
[Differentiable]
Surface movingPoint(no_diff Tracked source, int object, MovingObject placed, DRay ray, float t, no_diff Surface found)
{
    let point = ray.at(t);
    let local = found.at.position + changeOf(placed.toObject(point));
    let uv = shapeCoordinates(objects[object].shapeType, source.record(objects[object].shapeQuad), local).uv;
    return { found.position + changeOf(point), found.normal,
             TexturePoint(local, found.at.normal, uv, found.at.hasCoordinates, found.at.footprint), found.clearance,
             found.steepness };
}

[Differentiable]
Surface withMovingNormal(no_diff Tracked source, int object, MovingObject placed, Surface surface, no_diff float turn)
{
    let fixedNormal = detach(surface.at.normal);
    let slope = surface.steepness / norm(fixedNormal * detach(placed.perScale));
    let normal = fixedNormal + normalChange(source, object, surface.at.position, fixedNormal, slope, turn);
    let worldNormal = detach(surface.normal) + changeOf(unit(placed.frame.toWorld(normal * placed.perScale)));
    let at = TexturePoint(surface.at.position, normal, surface.at.uv, surface.at.hasCoordinates, surface.at.footprint);
    return { surface.position, worldNormal, at, surface.clearance, surface.steepness };
}

/// The change of the share of a ray that sees across an edge.
[Differentiable]
float crossedShare(no_diff Tracked source, no_diff Edge edge, DRay ray, float hitChange)
{
    if (!edge.exists())
        return 0;
    let local = movingObject(source, edge.object).toObject(edge.point + changeOf(ray.at(edge.t)));
    return edge.fieldWeight * changeOf(movingField(source, edge.object, local)) + edge.hitWeight * hitChange;
}
