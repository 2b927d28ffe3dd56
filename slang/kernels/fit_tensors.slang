// A fit's step for one tensor, with a thread for each entry. host/optimize/tensor_optimizer.cpp runs these.

import isograd;
import engine.scene.tensor_memory;

/// Adam (Kingma and Ba, 2015). Its memory is short, since a surface soon leaves the entries that it has passed.
static const float kMeanDecay = 0.7;
static const float kSquareDecay = 0.97;

struct AdamStep
{
    uint2 entries;
    uint2 gradient;
    uint2 means;
    uint2 squares;
    uint count;
    /// From 1.
    uint step;
    float rate;
    float low;
    float high;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void descend(uint3 thread: SV_DispatchThreadID, uniform AdamStep adam)
{
    let entry = entryOf(thread);
    if (entry >= adam.count)
        return;
    let gradient = clamp(floatsAt(adam.gradient)[entry], -1e15, 1e15);
    let mean = lerp(gradient, floatsAt(adam.means)[entry], kMeanDecay);
    let squared = lerp(gradient * gradient, floatsAt(adam.squares)[entry], kSquareDecay);
    floatsAt(adam.means)[entry] = mean;
    floatsAt(adam.squares)[entry] = squared;
    let settled = 1 - pow(float2(kMeanDecay, kSquareDecay), float2(adam.step));
    let move = mean / settled.x * rsqrt(squared / settled.y + 1e-30);
    let value = floatsAt(adam.entries) + entry;
    *value = clamp(*value - adam.rate * clamp(move, -1, 1), adam.low, adam.high);
}

struct Relaxation
{
    uint2 from;
    uint2 to;
    uint3 shape;
    /// The share of the way to its neighbours' mean that an entry goes. 0 redistances.
    float smoothing;
    /// A cell's edges.
    float3 cell;
    /// Only entries that are smaller than this are smoothed.
    float band;
}

/// The least u for which the sum of (max(u - nearest, 0) / cell)^2 is 1: Godunov's scheme for |grad u| = 1.
float eikonal(float3 nearest, float3 cell)
{
    var u = smallest(nearest + cell);
    // Newton's method comes down on this convex function from above.
    [ForceUnroll]
    for (int i = 0; i < 4; ++i)
    {
        let slopes = max(u - nearest, 0) / cell;
        u -= (dot(slopes, slopes) - 1) / max(2 * dot(slopes, 1 / cell), 1e-30);
    }
    return u;
}

/// In cells: a spline's surface depends on the entries that are this near.
static const float kSurfaceBand = 2;
/// Slopes this close to 1 are left alone. Scaling by them again and again would turn a smooth surface into terraces.
static const float kSlopeSlack = 0.15;

/// One pass of smoothing, or one sweep of redistancing. A step moves the surface by a part of a cell, so a few keep up
/// with it.
[shader("compute")]
[numthreads(64, 1, 1)]
void relax(uint3 thread: SV_DispatchThreadID, uniform Relaxation grid)
{
    let entry = entryOf(thread);
    let shape = grid.shape;
    if (entry >= shape.x * shape.y * shape.z)
        return;
    let place = cellOf(shape, entry);
    let strides = uint3(shape.y * shape.z, shape.z, 1);
    let before = entry - select(place > 0, strides, uint3(0));
    let after = entry + select(place + 1 < shape, strides, uint3(0));
    let from = floatsAt(grid.from);
    let here = from[entry];
    let low = float3(from[before.x], from[before.y], from[before.z]);
    let high = float3(from[after.x], from[after.y], from[after.z]);

    var next = here;
    if (grid.smoothing != 0)
    {
        if (abs(here) < grid.band)
            next = lerp(here, dot(low + high, float3(1.0 / 6)), grid.smoothing);
    }
    else if (abs(here) < kSurfaceBand * largest(grid.cell) || any(low < 0 != here < 0) || any(high < 0 != here < 0))
    {
        // These hold the surface's place. Both ends of an edge that it crosses are scaled nearly alike, which keeps it.
        let central = abs(high - low) / 2;
        let steepest = max(abs(high - here), abs(here - low));
        let slope = max(length(central / grid.cell), largest(steepest / grid.cell));
        next = here / (1 + 0.3 * (clamp(slope, 0.5, 2) - clamp(slope, 1 - kSlopeSlack, 1 + kSlopeSlack)));
    }
    else
    {
        let nearest = min(select(place > 0, abs(low), float3(1e30)), select(place + 1 < shape, abs(high), float3(1e30)));
        let distance = min(eikonal(nearest, grid.cell), length(grid.cell * shape));
        next = here < 0 ? -distance : distance;
    }
    floatsAt(grid.to)[entry] = next;
}
