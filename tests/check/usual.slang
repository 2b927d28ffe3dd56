// Shapes as shader authors write them, with none of the library's own helpers. The formulas of the primitives are
// those of Inigo Quilez's "Distance functions".

import isograd;

struct UsualBox : ISDF
{
    [Range(0.2, 1)] float3 half = float3(0.5, 0.25, 0.75);

    [Differentiable]
    float dist(float3 p)
    {
        let d = abs(p) - half;
        return length(max(d, 0)) + min(max(d.x, max(d.y, d.z)), 0);
    }
}

struct SwappedCylinder : ISDF
{
    [Range(0.2, 1)] float2 half = float2(0.5, 0.25);

    [Differentiable]
    float dist(float3 p)
    {
        let d = abs(float2(length(p.xz), p.y)) - half;
        return min(0.0, max(d.y, d.x)) + length(max(0.0, d));
    }
}

/// The kinks of `min` and `abs` cancel on the mirror plane.
struct Twins : ISDF
{
    [Range(0.1, 0.5)] float blend = 0.4;

    [Differentiable]
    float dist(float3 p)
    {
        let a = distance(p, float3(0.3, 0, 0)) - 0.4;
        let b = distance(p, float3(-0.3, 0, 0)) - 0.4;
        let h = max(blend - abs(a - b), 0.0) / blend;
        return min(a, b) - h * h * blend / 4;
    }
}

/// A sign times the length of a vector that vanishes on the surface.
struct Hexagon : ISDF
{
    [Range(0.3, 1)] float2 half = float2(0.5, 0.3);

    [Differentiable]
    float dist(float3 p)
    {
        let k = float3(-0.8660254, 0.5, 0.57735);
        p = abs(p);
        p.xy -= 2 * min(dot(k.xy, p.xy), 0.0) * k.xy;
        let onSide = float2(clamp(p.x, -k.z * half.x, k.z * half.x), half.x);
        let d = float2(length(p.xy - onSide) * sign(p.y - half.x), p.z - half.y);
        return min(max(d.x, d.y), 0.0) + length(max(d, 0.0));
    }
}

/// The same with a root, on a slanted face.
struct Frustum : ISDF
{
    [Range(0.3, 1)] float bottom = 0.6;
    [Range(0.1, 0.3)] float top = 0.2;

    [Differentiable]
    float dist(float3 p)
    {
        let q = float2(length(p.xz), p.y);
        let rim = float2(top, 0.5);
        let side = float2(top - bottom, 1);
        let toCap = float2(q.x - min(q.x, q.y < 0 ? bottom : top), abs(q.y) - 0.5);
        let toSide = q - rim + side * clamp(dot(rim - q, side) / dot(side, side), 0.0, 1.0);
        return (toSide.x < 0 && toCap.y < 0 ? -1 : 1) * sqrt(min(dot(toCap, toCap), dot(toSide, toSide)));
    }
}

struct Powers : ISDF
{
    [Range(2, 6)] float exponent = 4;
    [Range(0.2, 1)] float radius = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        let q = pow(abs(p), exponent);
        let round = sqrt(pow(p.x, 2) + dot(pow(p.yz, 2.0), 1));
        return lerp(pow(q.x + q.y + q.z, 1 / exponent), round, 0.5) - radius + 0.01 * pow(sin(p.y), 3);
    }
}

struct Angles : ISDF
{
    [Range(0, 0.05)] float depth = 0.03;

    [Differentiable]
    float dist(float3 p)
    {
        let n = normalize(p);
        let around = cos(4 * atan2(p.z, p.x)) * dot(n.xz, n.xz);
        let along = cos(4 * acos(n.y)) + dot(sin(3 * asin(n.xz * 0.9)), 0.5) + acos(n * 0.5).x + atan2(n.xy, 2).y;
        return length(p) - 0.5 + depth * (around + along);
    }
}

/// A row of balls, by each way of repeating.
struct Rows : ISDF
{
    [Range(0.5, 1)] float period = 0.7;

    [Differentiable]
    float dist(float3 p)
    {
        let x = abs(p.x);
        let cells = float4(floor(x / period), ceil(x / period) - 1, round(x / period - 0.5), trunc(x / period));
        let more = floor(float2(x / period)) + trunc(float2(x / period)) + round(cells.xy) + ceil(cells.xy);
        let rests = float4(fmod(x, period), fmod(x + period, period), fmod(float2(x), period).x, fmod(float3(x), float3(period)).y);
        let rest = (dot(x - cells * period, 1) + dot(rests, 1) + x - more.x / 4 * period) / 9;
        return max(length(float3(rest - period / 2, p.yz)) - 0.2, x - 2 * period);
    }
}

struct Steps : ISDF
{
    [Range(0.1, 0.4)] float lean = 0.3;
    [Range(0.3, 1)] float edge = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        p.x += lean * smoothstep(-edge, edge, p.y);
        p.yz += 0.05 * smoothstep(float2(-1), float2(edge), p.xx) * step(0.0, float2(edge)) * step(0, edge);
        p.z += 0.01 * dot(sqrt(p * p + 1) * rcp(p * p + 2), sign(float3(edge)));
        return length(p) - 0.5;
    }
}

struct Tiny : ISDF
{
    float radius = 1e-4;

    [Differentiable]
    float dist(float3 p)
    {
        return dot(p, normalize(p)) / 2 + sqrt(dot(p, p)) / 2 - radius;
    }
}
