// The same field as twin.glsl.

import isograd;

[Differentiable]
float box(float3 p, float3 size)
{
    let d = abs(p) - size;
    return length(max(d, 0)) + min(max(d.x, max(d.y, d.z)), 0);
}

struct Twin : ISDF
{
    float turn = 0.35;
    float shrink = 1.45;
    float radius = 0.08;
    float3 shift = float3(0.55, 0.3, 0.25);

    [Differentiable]
    float blend(float a, float b)
    {
        let h = clamp(0.5 + 0.5 * (b - a) / radius, 0, 1);
        return lerp(b, a, h) - radius * h * (1 - h);
    }

    [Differentiable]
    float dist(float3 p)
    {
        var d = p.y + 1.2;
        var scale = 1.0;
        for (int i = 0; i < 5; ++i)
        {
            d = blend(d, box(p, float3(0.3)) / scale - 0.01);
            p = (abs(p) - shift) * shrink;
            p.xz = float2(cos(turn) * p.x + sin(turn) * p.z, cos(turn) * p.z - sin(turn) * p.x);
            scale *= shrink;
        }
        return d;
    }
}
