// Moves each point to the nearest one on a torus.
import isograd;

RWStructuredBuffer<float4> points;
RWStructuredBuffer<float> distances;

[shader("compute")]
[numthreads(64, 1, 1)]
void project(uint3 thread: SV_DispatchThreadID, uniform float thickness, uniform uint count)
{
    if (thread.x >= count)
        return;
    Torus ring = { 0.5, thickness };
    let p = points[thread.x].xyz;
    let distance = ring.dist(p);
    distances[thread.x] = distance;
    points[thread.x].xyz = p - distance * normalOf(ring, p);
}
