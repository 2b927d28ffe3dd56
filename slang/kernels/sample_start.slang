// Fills a grid with the distances of the shape that it starts from.

import isograd;
import engine.dispatch.loop_limit;
import engine.scene.parameters;
import engine.scene.tensor_memory;
import start_shapes;

/// Of the ball that stands in where there is no such shape, for each unit of the shortest side.
static const float kBallRadius = 0.3;

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform float3 size, uniform uint tensor, uniform uint quad)
{
    let grid = tensors[tensor];
    let entry = entryOf(thread);
    if (entry >= grid.count())
        return;
    let p = ((float3(cellOf(grid.shape.xyz, entry)) + 0.5) / float3(grid.shape.xyz) - 0.5) * size;
    let distance = quad == 0 ? length(p) - kBallRadius * smallest(size) : startDistance(0, Fixed.at(quad), p);
    // A fractal's field may overflow far from its solid.
    floatsAt(grid.address)[entry] = isFinite(distance) ? distance : length(size);
    reportCutLoops();
}
