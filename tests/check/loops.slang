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
