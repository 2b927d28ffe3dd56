// Hits as differentiable functions of the ray and the parameters. Their values are those that tracing found, and
// their derivatives follow from the implicit function theorem, so the march is never differentiated.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.gradients.edges;
import engine.gradients.rim;
import engine.gradients.stencil;
import engine.gradients.tracked;
import engine.scene.loading;
import engine.scene.tables;
import scene_features;
import scene_types;

/// A hit's motion is 1 / the cosine of its ray, whose variance has no bound. All rays below this cosine get their mean.
static const float kGrazingCosine = 0.04;

/// An object as its parameters place it.
struct MovingObject : IDifferentiable
{
    float3 position;
    Frame frame;
    float3 invScale;

    [Differentiable]
    float3 toObject(float3 p)
    {
        return frame.toLocal(p - position) * invScale;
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
    /// Zero, with that of the distance along the normal.
    float slip;
    float3 position;
    float3 normal;
    float2 uv;
}

struct ImplicitHit : IMovingShapeQuery<LocalHit>
{
    /// The point of the ray at the recorded distance.
    float3 point;
    /// What that point and the field gain for each unit along the ray.
    no_diff float3 localDirection;
    no_diff float slopeAlongRay;
    /// The same for each unit along the normal, and the share of the hit's motion that goes along the ray.
    no_diff float3 localNormal;
    no_diff float slopeAlongNormal;
    no_diff float rimWeight;
    no_diff float3 normal;
    /// The length of the field's gradient.
    no_diff float slope;
    /// To the first of the three points that `normalChange` compares.
    no_diff float3 tangent;
    no_diff float stencilRadius;
    no_diff bool movesNormal;
    /// The standoff along the normal, towards the ray's side.
    no_diff float standoff;

    [Differentiable]
    LocalHit ask<T : ISDF>(T shape)
    {
        // The implicit rule dt = -df / (grad f . direction).
        let rise = -changeOf(shape.dist(point + standoff * normal));
        let change = rise * (rimWeight / slopeAlongRay);
        let slip = rise * ((1 - rimWeight) / slopeAlongNormal);
        let position = point + change * localDirection + slip * localNormal;
        var movedNormal = normal;
        if (movesNormal)
            movedNormal += normalChange(shape, position + standoff * normal);
        return { change, slip, position, movedNormal, shape.coordinates(position).uv };
    }

    /// Slang cannot differentiate a derivative, so this differentiates the slope of the field between three points of
    /// the tangent plane.
    [Differentiable]
    float3 normalChange<T : ISDF>(T shape, float3 p)
    {
        let a = tangent;
        let b = -0.5 * a + 0.8660254 * cross(normal, a);
        let c = -a - b;
        let heights = distancesAround(shape, p, stencilRadius * float3x3(a, b, c));
        // A crease among the points is no curvature; edges.slang accounts for it.
        let isSmooth = largest(abs(detach(heights) - standoff * slope)) < 0.02 * stencilRadius * slope;
        let change = changeOf(heights) * (isSmooth ? 2 / (3 * stencilRadius * slope) : 0);
        return a * change.x + b * change.y + c * change.z;
    }
}

struct MovingHit : IDifferentiable
{
    Surface surface;
    /// Zero, with the derivative of the distance along the ray.
    float change;
}

/// The hit `found` of a ray at `t`. Its normal moves only if `movesNormal`; `stencilAngle` is any random angle.
[Differentiable]
MovingHit movingHit(no_diff Tracked source, int object, DRay ray, no_diff float t, no_diff Surface found,
                    bool movesNormal, no_diff float stencilAngle, no_diff float rimWeight)
{
    let placed = movingObject(source, object);
    let direction = detach(ray.direction);
    let cosine = dot(found.faceNormal, direction);
    var localNormal = found.at.normal;
    if (kHasMeshes || kHasMeshOperands)
        localNormal = detach(unit(placed.frame.toLocal(found.faceNormal) / placed.invScale));
    let boundedCosine = abs(cosine) > kGrazingCosine ? cosine : kGrazingCosine * (cosine < 0 ? -0.5 : 0.5);
    let query = ImplicitHit(found.at.position + changeOf(placed.toObject(ray.at(t))),
                            detach(placed.frame.toLocal(direction) * placed.invScale),
                            found.gradientLength * boundedCosine,
                            detach(placed.frame.toLocal(found.faceNormal) * placed.invScale), found.gradientLength,
                            rimWeight, localNormal,
                            found.gradientLength / norm(localNormal * detach(placed.invScale)),
                            Frame.around(localNormal).toWorld(float3(cos(stencilAngle), sin(stencilAngle), 0)),
                            no_diff stencilRadiusOf(object), movesNormal,
                            no_diff standoffAt(object, found.at.position) * (cosine < 0 ? 1 : -1));
    let geometry = Geometry(object);
    var local = geometry.askMovingFace<LocalHit>(source, found.face, query);
    if (kHasMeshes || kHasMeshOperands)
        local.normal = found.at.normal +
                       changeOf(local.normal + geometry.shadingNormal(found.face, local.position, localNormal));

    var normal = found.normal;
    if (movesNormal)
    {
        var moved = unit(placed.frame.toWorld(local.normal * placed.invScale));
        if (kHasMeshes || kHasMeshOperands)
            moved = bentToViewer(moved, found.faceNormal, ray.direction);
        normal += changeOf(moved);
    }
    let at = TexturePoint(local.position, local.normal, local.uv, found.at.hasCoordinates, found.at.footprint);
    let position = found.position + changeOf(ray.at(t + local.change)) + local.slip * found.faceNormal;
    return { Surface(position, normal, at, found.rayOffset, found.gradientLength, found.face, found.faceNormal),
             local.change };
}

/// A ray, and the change of the distance to its hit.
struct MovingRay : IDifferentiable
{
    DRay ray;
    float hitChange;
}

/// Zero, with the derivative of the coverage of an edge's far side. Times the jump, it is the boundary term.
[Differentiable]
float edgeCoverage(no_diff Tracked source, no_diff Edge edge, MovingRay moving)
{
    let local = movingObject(source, edge.object).toObject(edge.point + changeOf(moving.ray.at(edge.t)));
    let field = Geometry(edge.object).clearance(source, local);
    return edge.fieldWeight * changeOf(field) + edge.hitWeight * moving.hitChange;
}
