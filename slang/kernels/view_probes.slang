// What the viewer asks of the distance fields themselves.

import isograd;
import engine.dispatch.loop_limit;
import engine.geometry.trace;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import scene_types;

RWStructuredBuffer<float> results;

/// The part of a box that lies in the plane where one coordinate is `at`.
struct Slice
{
    float3 low;
    uint axis;
    float3 high;
    float at;
}

/// The least field of a run of objects where each pixel's ray meets the slice, or `kInfinity` where it misses.
[shader("compute")]
[numthreads(8, 8, 1)]
void slice(uint3 thread: SV_DispatchThreadID, uniform Slice plane, uniform View view, uniform int2 range)
{
    if (any(thread.xy >= view.size))
        return;
    let ray = cameraRay(Fixed.at(0), view, float2(thread.xy) + 0.5, float2(0));
    let t = (plane.at - ray.origin[plane.axis]) / ray.direction[plane.axis];
    let p = ray.at(t);
    var least = kInfinity;
    if (t > 0 && all(p >= plane.low) && all(p <= plane.high))
    {
        for (int object = range.x; object < range.y; ++object)
        {
            let local = ObjectSpace.of(object).point(p);
            let distance = shapeDistance(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), local);
            least = min(least, distance * objects[object].leastScale);
        }
    }
    results[thread.y * view.size.x + thread.x] = least;
    reportCutLoops();
}

/// How far each of a square grid of rays rises until it meets one object, or `kInfinity`.
[shader("compute")]
[numthreads(8, 8, 1)]
void underside(uint3 thread: SV_DispatchThreadID, uniform float3 corner, uniform int object, uniform float2 spacing,
               uniform uint side)
{
    if (any(thread.xy >= side))
        return;
    let offset = spacing * (float2(thread.xy) + 0.5);
    let ray = DRay(corner + float3(offset.x, 0, offset.y), float3(0, 1, 0));
    results[thread.y * side + thread.x] = intersectObject(object, ray, kInfinity).t;
    reportCutLoops();
}
