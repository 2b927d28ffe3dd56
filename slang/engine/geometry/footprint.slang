// The patch of a surface that a pixel covers, and how it carries on past mirrors and clear glass: ray differentials
// (Igehy, "Tracing Ray Differentials", 1999).

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.scene.loading;
import engine.scene.tables;
import scene_features;

struct MeasureFootprint : IShapeQuery<Footprint>
{
    float3 p;
    float3 dpdx;
    float3 dpdy;

    Footprint ask<T : ISDF>(T shape)
    {
        if (kFiltering == Filtering.Autodiff)
            return footprintOn(shape, p, dpdx, dpdy);
        let here = shape.coordinates(p);
        return { dpdx, dpdy, difference(shape.coordinates(p + dpdx), here),
                 difference(shape.coordinates(p + dpdy), here) };
    }

    /// The short way round, if a seam lies between the two.
    static float2 difference(Coordinates to, Coordinates from)
    {
        let change = to.uv - from.uv;
        return change - float2(from.period > 0 ? from.period * round(change.x / from.period) : 0, 0);
    }
}

/// How far a surface point moves in the world when the ray that hit it changes.
float3 pointChange(Surface surface, DRay ray, DRay change)
{
    if (kFiltering == Filtering.Autodiff)
        return hitChange(ray, change, surface.position, surface.faceNormal);
    let neighbour = DRay(ray.origin + change.origin, ray.direction + change.direction);
    return hitOnPlane(neighbour, surface.position, surface.faceNormal) -
           hitOnPlane(ray, surface.position, surface.faceNormal);
}

Footprint footprintAt(int object, Surface surface, DRay ray, RayDifferentials differentials)
{
    if (kFiltering == Filtering.None)
        return Footprint();
    let space = ObjectSpace.of(object);
    let query = MeasureFootprint(surface.at.position, space.direction(pointChange(surface, ray, differentials.dx)),
                                 space.direction(pointChange(surface, ray, differentials.dy)));
    return Geometry(object).askFace<Footprint>(surface.face, query);
}

/// The differentials of the ray that a mirror or clear glass makes of `ray`. The surface's curvature comes from
/// neighbouring normals, since Slang cannot differentiate a derivative.
RayDifferentials specularDifferentials(int object, Surface surface, DRay ray, RayDifferentials differentials, float eta)
{
    let space = ObjectSpace.of(object);
    let side = dot(ray.direction, surface.normal) < 0 ? 1.0 : -1.0;
    let offset = -standoffAt(object, surface.at.position) * normalize(space.direction(ray.direction));
    let normal = normalize(space.worldGradient(surface.at.normal));
    var result = differentials;
    // A loop, so that the switch over shapes is compiled once. Each turn swaps the two axes.
    [loop]
    for (int axis = 0; axis < 2; ++axis)
    {
        let moved = pointChange(surface, ray, result.dx);
        let query = fieldQuery(object, surface.at.position + space.direction(moved), offset, false);
        let beside = sampleFace(object, surface.face, query, surface.at.normal);
        let normalChange = normalize(space.worldGradient(beside.shadingNormal)) - normal;
        let turned = bendChange(ray.direction, result.dx.direction, side * surface.normal, side * normalChange, eta);
        result = { result.dy, DRay(moved, turned) };
    }
    return result;
}
