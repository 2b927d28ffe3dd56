// The distance from each of some points to each of some parts, for host/program/part_grids.cpp.

import isograd;
import engine.dispatch.loop_limit;
import engine.scene.parameters;
import scene_types;

StructuredBuffer<float4> points;
/// The case of `partDistance`, and the record's quad.
StructuredBuffer<uint2> parts;
/// Point by point.
RWStructuredBuffer<float> distances;

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform uint pointCount, uniform uint partCount)
{
    if (thread.x >= pointCount)
        return;
    let part = parts[thread.y];
    distances[thread.x * partCount + thread.y] = partDistance(part.x, Fixed.at(part.y), points[thread.x].xyz);
    reportCutLoops();
}
