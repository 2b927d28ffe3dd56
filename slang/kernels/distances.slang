// The least field of some objects at given points of the world, with its derivatives by the points and the parameters.
// An object's field is its shape's, times the least of its scales.

import isograd;
import engine.dispatch.loop_limit;
import engine.gradients.tensor_derivatives;
import engine.gradients.tracked;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_types;

/// See shadertoy/support.slang.
export bool isAskedForDistances()
{
    return true;
}

StructuredBuffer<int> chosenObjects;
/// In w, the derivative of a loss by the point's distance.
StructuredBuffer<float4> points;
/// The gradient, and the distance in w.
RWStructuredBuffer<float4> samples;

struct Query
{
    uint pointCount;
    uint objectCount;
}

struct Nearest
{
    float distance;
    int object;
}

Nearest nearestObject(Query query, float3 p)
{
    var nearest = Nearest(0, kNoObject);
    for (uint i = 0; i < query.objectCount; ++i)
    {
        let object = chosenObjects[i];
        let local = ObjectSpace.of(object).point(p);
        let distance = objects[object].leastScale *
                       shapeDistance(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), local);
        // A NaN is a fault of the shape's, which the caller should see.
        if (i == 0 || distance < nearest.distance || isnan(distance))
            nearest = { distance, object };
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

[Differentiable]
float trackedDistance(no_diff Tracked source, int object, no_diff float3 p)
{
    let placement = loadPlacement(source.record(objects[object].placementQuad));
    let local = Frame.rotated(placement.rotation).toLocal(p - placement.position) / placement.scale;
    // Scales that tie for the least have equal parts in it.
    let scales = abs(placement.scale);
    let isLeast = select(detach(scales) == no_diff smallest(detach(scales)), float3(1), float3(0));
    return shapeDistance(objects[object].shapeType, source.record(objects[object].shapeQuad), local) *
           dot(scales, isLeast) / dot(isLeast, isLeast);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void findDistances(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    samples[thread.x] = float4(0, 0, 0, nearestObject(query, points[thread.x].xyz).distance);
    reportCutLoops();
}

[shader("compute")]
[numthreads(64, 1, 1)]
void findGradients(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    let p = points[thread.x].xyz;
    let nearest = nearestObject(query, p);
    let object = nearest.object;
    let space = ObjectSpace.of(object);
    let local =
        withShape<float3>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), Gradient(space.point(p)));
    samples[thread.x] = float4(space.worldGradient(local) * objects[object].leastScale, nearest.distance);
    reportCutLoops();
}

/// Each point has a row of `gradientRows`.
[shader("compute")]
[numthreads(64, 1, 1)]
void backpropagate(uint3 thread: SV_DispatchThreadID, uniform Query query)
{
    if (thread.x >= query.pointCount)
        return;
    let point = points[thread.x];
    let object = nearestObject(query, point.xyz).object;
    bwd_diff(trackedDistance)(Tracked(0, thread.x, query.pointCount), object, point.xyz, point.w);
    reportCutLoops();
}
