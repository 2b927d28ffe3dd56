// The field of some objects together, in world space, at the points that host/mesh asks about.

import isograd;
import engine.dispatch.loop_limit;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_types;

/// A hierarchy of only the objects that are meshed.
StructuredBuffer<Node> chosenNodes;
StructuredBuffer<float4> points;

RWStructuredBuffer<float> distances;
/// The gradient, and the distance in w; or a colour.
RWStructuredBuffer<float4> samples;

struct Query
{
    uint pointCount;
    /// An object's field is evaluated up to this far from its box. Beyond, the distance to the box stands in.
    float reach;
}

struct Nearest
{
    float distance;
    int object;
}

/// Turns an object's own field into one that does not overstate distances in the world.
float fieldScale(int object)
{
    return objects[object].leastScale * objects[object].stepScale;
}

/// Of two that are within `tie` of each other, the scene's first counts as nearer.
Nearest nearestObject(Query query, float3 p, float tie = 0)
{
    var nearest = Nearest(kInfinity, kNoObject);
    var index = 0;
    while (true)
    {
        // The costly field stays outside the walk, so that threads evaluate their objects together.
        var link = index;
        while (link >= 0)
        {
            let node = chosenNodes[link];
            let toBox = largest(max(node.box().low - p, p - node.box().high));
            let isNear = toBox <= query.reach;
            if (!isNear && toBox < nearest.distance)
                nearest = { toBox, kNoObject };
            index = node.skip;
            link = isNear ? node.enter : node.skip;
        }
        let object = Node.objectOf(link);
        if (object == kNoObject)
            break;
        let local = ObjectSpace.of(object).point(p);
        let distance = shapeDistance(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), local);
        if (distance * fieldScale(object) < nearest.distance + (object < nearest.object ? tie : -tie))
            nearest = { distance * fieldScale(object), object };
    }
    return nearest;
}

struct Gradient : IShapeQuery<float3>
{
    float3 p;

    float3 ask<T : ISDF>(T shape)
    {
        return reverseGradient(shape, p);
    }
}

float3 worldGradient(int object, float3 p)
{
    let space = ObjectSpace.of(object);
    let shape = Fixed.at(objects[object].shapeQuad);
    return space.worldGradient(withShape<float3>(objects[object].shapeType, shape, Gradient(space.point(p)))) *
           fieldScale(object);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void findDistances(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    distances[thread.x] = nearestObject(query, points[thread.x].xyz).distance;
    reportCutLoops();
}

[shader("compute")]
[numthreads(64, 1, 1)]
void findSamples(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    let p = points[thread.x].xyz;
    let nearest = nearestObject(query, p);
    var gradient = float3(0);
    if (nearest.object != kNoObject)
        gradient = worldGradient(nearest.object, p);
    samples[thread.x] = float4(gradient, nearest.distance);
    reportCutLoops();
}

struct PointOfTexture : IShapeQuery<TexturePoint>
{
    float3 p;

    TexturePoint ask<T : ISDF>(T shape)
    {
        let coordinates = shape.coordinates(p);
        return { p, normalOf(shape, p), coordinates.uv, coordinates.exist, Footprint() };
    }
}

/// The colour that a material is known by: that of its body, without the coat over it, or else of its reflection.
struct BaseColor : IFixedMaterialQuery<float3>
{
    TexturePoint at;

    float3 ask<M : IMaterial>(M material)
    {
        let appearance = material.bsdf(at).appearance();
        let body = appearance.diffuse + appearance.transmission;
        let coat = smallest(appearance.specular);
        return any(body > 0) && largest(appearance.specular) == coat ? body / max(1 - coat, 0.01)
                                                                     : body + appearance.specular;
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void findColors(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    let p = points[thread.x].xyz;
    // All along a seam, the same one of its two objects gives the colour.
    let object = max(nearestObject(query, p, 0.02 * query.reach).object, 0);
    let at = withShape<TexturePoint>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad),
                                     PointOfTexture(ObjectSpace.of(object).point(p)));
    let color = withFixedMaterial<float3>(objects[object].materialType, Fixed.at(objects[object].materialQuad),
                                          BaseColor(at));
    samples[thread.x] = float4(isFinite(color) ? saturate(color) : float3(0), 0);
    reportCutLoops();
}
