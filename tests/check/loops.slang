// Loops and records that Slang alone would differentiate wrongly.

import isograd;

/// The library has a `Rows` too.
struct Rows : ISDF
{
    int count = 3;
    float radius = 0.3;

    struct Blend
    {
        float3 center;
        int count;
    }

    [Differentiable]
    Blend blendAt(float3 p)
    {
        var sum = float3(0);
        float total = 0;
        [MaxIters(4)]
        for (int i = 0; i < count; ++i)
        {
            let weight = exp(-0.3 * distance(p, float3(i, 0.5, 0)));
            sum += weight * float3(i, 0, 0);
            total += weight;
        }
        return { sum / total + total * p * 0.02, count };
    }

    [Differentiable]
    float dist(float3 p)
    {
        return distance(p, blendAt(p).center) - radius;
    }
}

struct NestedLoops : ISDF
{
    int count = 2;
    float shrink = 0.9;

    [Differentiable]
    float dist(float3 p)
    {
        [MaxIters(3)]
        for (int i = 0; i < count; ++i)
        {
            [MaxIters(3)]
            for (int j = 0; j < count; ++j)
                p = shrink * p + 0.05 * sin(p.yzx + i + j);
        }
        return length(p) - 0.5;
    }
}

struct PastMaxIters : ISDF
{
    int count = 6;

    [Differentiable]
    float dist(float3 p)
    {
        [MaxIters(2)]
        for (int i = 0; i < count; ++i)
            p += 0.05 * sin(3 * p.yzx);
        return (length(p) - 0.5) / 2;
    }
}

[Differentiable]
void addSquare(inout float sum, float x)
{
    sum += x * x;
}

[Differentiable]
void split(inout float3 p, out float size)
{
    p.y = 0;
    size = 0.5;
    if (p.x > 10)
        size = p.x;
}

struct ConstantsByReference : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        float size = p.x, sum = 0;
        var rest = 0.0;
        addSquare(rest, p.y);
        split(p, size);
        addSquare(sum, length(p));
        return sqrt(sum + rest) - size;
    }
}

struct PartsAroundBranches : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        float3 best = float3(1e10, 0, 0);
        let ball = length(p) - 1;
        best.x = min(best.x, ball);
        if (ball < 0.1)
            best.y = 3;
        best.x = min(p.y + 0.5, best.x);
        if (ball < 0.2)
            best.y = 4;
        return best.x;
    }
}
