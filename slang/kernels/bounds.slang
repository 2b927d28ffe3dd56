// The measurements from which host/program/shape_bounds.cpp finds each shape's box.

import isograd;
import engine.loading;
import engine.parameters;
import scene_types;

struct Job
{
    float3 low;
    uint type;
    float3 high;
    uint quad;
}

/// With `cells` = 0 the kernel only asks what each shape knows of itself, and overwrites its job with the answer: its
/// own bounds, whether it has any (in `type`), and whether it has a closed-form hit (in `quad`).
RWStructuredBuffer<Job> jobs;

/// For each job, seven floats as bits: the least distance in front of the faces -x, +x, -y, +y, -z and +z, and at the
/// corners. They start as all ones; the order of unsigned integers is that of floats which are not negative.
RWStructuredBuffer<uint> clearances;

struct Introduce : IShapeQuery<Job>
{
    Job ask<T : ISDF>(T shape)
    {
        var answer = Job(float3(0), 0, float3(0), shape.intersect(DRay(float3(0), float3(0, 1, 0))).hasValue ? 1 : 0);
        let own = shape.bounds();
        if (own.hasValue)
            answer = { own.value.low, 1, own.value.high, answer.quad };
        return answer;
    }
}

/// The centre of one of `cells` x `cells` patches of a face, moved out by `standoff` times the box's longest side.
/// Face 6 stands for the corners.
float3 probePoint(Job job, uint face, uint cell, uint cells, float standoff)
{
    if (face == 6)
        return lerp(job.low, job.high, float3((cell >> uint3(0, 1, 2)) & 1));
    let axis = select(uint3(0, 1, 2) == face / 2, float3(1), float3(0));
    let across = (float2(cell % cells, cell / cells) + 0.5) / cells;
    let isHigh = face % 2 == 1;
    let onFace = lerp(job.low, job.high, (isHigh ? axis : float3(0)) + axis.zxy * across.x + axis.yzx * across.y);
    return onFace + axis * (isHigh ? standoff : -standoff) * largest(job.high - job.low);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform uint jobCount, uniform uint cells, uniform float standoff)
{
    let perFace = max(cells * cells, 1);
    let perJob = cells == 0 ? 1 : 7 * perFace;
    let index = thread.x / perJob;
    if (index >= jobCount)
        return;
    let job = jobs[index];
    if (cells == 0)
    {
        jobs[index] = withShape<Job>(job.type, Fixed.at(job.quad), Introduce());
        return;
    }
    let face = thread.x % perJob / perFace;
    let point = probePoint(job, face, thread.x % perFace, cells, standoff);
    let distance = shapeDistance(job.type, Fixed.at(job.quad), point);
    // Far away, a fractal's field may overflow. Such a probe says nothing.
    if (isFinite(distance))
        InterlockedMin(clearances[7 * index + face], distance > 0 ? asuint(distance) : 0);
}
