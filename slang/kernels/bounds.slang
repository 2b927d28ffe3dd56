// The measurements from which host/program/shape_bounds.cpp finds each shape's box and slope.

import isograd;
import engine.dispatch.loop_limit;
import engine.scene.loading;
import engine.scene.parameters;
import scene_types;

struct Job
{
    float3 low;
    uint type;
    float3 high;
    uint quad;
}

/// What the kernel does with each job. They are one entry point, so that a scene's shapes are compiled once.
enum Task : uint
{
    /// Overwrites it with the shape's own bounds, whether it has any (in `type`), and the `Trait`s (in `quad`).
    Introduce,
    /// Writes the field at `low` to `clearances`.
    Evaluate,
    /// Probes the faces of the box.
    Clear,
    /// The same, with the field divided by its slope at the probe, or by the least slope of the job if that is more.
    ClearWarily,
    /// Overwrites it with the origin and direction of its sightline through `low.xy`, and whether it has one.
    Look,
}

enum Trait : uint
{
    HasClosedForm = 1,
    IsExact = 2,
}

RWStructuredBuffer<Job> jobs;

/// For each job, seven floats as bits: the least distance in front of the faces -x, +x, -y, +y, -z and +z, and at the
/// corners. They start as all ones; the order of unsigned integers is that of floats which are not negative.
RWStructuredBuffer<uint> clearances;
StructuredBuffer<float> leastSlopes;

struct Introduce : IShapeQuery<Job>
{
    bool looks;
    float2 screen;

    Job ask<T : ISDF>(T shape)
    {
        if (looks)
        {
            let ray = shape.sightline(screen);
            return ray.hasValue ? Job(ray.value.origin, 1, ray.value.direction, 0) : Job(float3(0), 0, float3(0), 0);
        }
        let hasClosedForm = shape.intersect(DRay(float3(0), float3(0, 1, 0))).hasValue;
        let isExact = shape.exactness() != Exactness.Unknown;
        let traits = (hasClosedForm ? uint(Trait.HasClosedForm) : 0) | (isExact ? uint(Trait.IsExact) : 0);
        var answer = Job(float3(0), 0, float3(0), traits);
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

/// The field, and with a `step` its slope in y. Along each axis the gentler side counts, so a jump is no slope.
float2 fieldAndSlope(Job job, float3 p, float step)
{
    var field = 0.0;
    var rise = float3(step > 0 ? kInfinity : 0);
    [loop]
    for (int i = -1; i < (step > 0 ? 6 : 0); ++i)
    {
        let isAlong = i >= 0 && int3(0, 1, 2) == i / 2;
        let q = p + select(isAlong, float3(i % 2 == 0 ? step : -step), float3(0));
        let value = fieldDistance(job.type, Fixed.at(job.quad), q);
        field = i < 0 ? value : field;
        rise = select(isAlong, min(rise, abs(value - field) / step), rise);
    }
    // Squares could overflow.
    let most = largest(rise);
    return float2(field, most > 0 ? most * length(rise / most) : most);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform uint jobCount, uniform uint taskNumber, uniform uint cells,
          uniform float standoff)
{
    let task = Task(taskNumber);
    let perFace = max(cells * cells, 1);
    let perJob = cells == 0 ? 1 : 7 * perFace;
    let index = thread.x / perJob;
    if (index >= jobCount)
        return;
    let job = jobs[index];
    if (task == Task.Introduce || task == Task.Look)
    {
        jobs[index] = withShape<Job>(job.type, Fixed.at(job.quad), Introduce(task == Task.Look, job.low.xy));
        return;
    }
    let face = thread.x % perJob / perFace;
    let point = task == Task.Evaluate ? job.low : probePoint(job, face, thread.x % perFace, max(cells, 1), standoff);
    let step = task == Task.ClearWarily ? 1e-3 * largest(job.high - job.low) + 1e-5 * largest(abs(point)) : 0;
    let sample = fieldAndSlope(job, point, step);
    reportCutLoops();
    if (task == Task.Evaluate)
    {
        clearances[index] = asuint(sample.x);
        return;
    }
    // Far away, a fractal's field may overflow. Such a probe says nothing.
    let distance = sample.x / max(sample.y, leastSlopes[index]);
    if (isFinite(distance) && isFinite(sample.y))
        InterlockedMin(clearances[7 * index + face], distance > 0 ? asuint(distance) : 0);
}
