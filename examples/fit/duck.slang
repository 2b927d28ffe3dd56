import isograd;

/// A rubber duck that looks along +x. A pair of numbers is a place in its mirror plane.
struct Duck : ISDF
{
    float2 breast = float2(0.18, 0.42);
    [Limits(0.01, 2)] float breastRadius = 0.42;
    float2 rump = float2(-0.3, 0.42);
    [Limits(0.01, 2)] float rumpRadius = 0.36;
    float2 tail = float2(-0.78, 0.82);
    [Limits(0.01, 2)] float tailRadius = 0.05;
    float2 head = float2(0.32, 1.08);
    [Limits(0.01, 2)] float headRadius = 0.29;
    float2 bill = float2(0.76, 1.02);
    [Limits(0.01, 2)] float billRadius = 0.06;
    float3 shoulder = float3(0.1, 0.48, 0.31);
    float3 wingTip = float3(-0.42, 0.68, 0.46);
    [Limits(0.01, 2)] float wingRadius = 0.19;
    /// How far the neck and the tail melt into the body.
    [Limits(0.01, 1)] float blend = 0.16;

    [Differentiable]
    float dist(float3 p)
    {
        let body : RoundCone = { float3(breast, 0), float3(rump, 0), breastRadius, rumpRadius };
        let stern : RoundCone = { float3(rump, 0), float3(tail, 0), 0.7 * rumpRadius, tailRadius };
        let beak : RoundCone = { float3(head, 0), float3(bill, 0), 0.55 * headRadius, billRadius };
        let wing : RoundCone = { shoulder, wingTip, wingRadius, 0.25 * wingRadius };
        let face = join(radiusOf(p - float3(head, 0)) - headRadius, beak.dist(p), 0.03);
        let trunk = join(join(body.dist(p), stern.dist(p), blend), face, blend);
        return join(trunk, wing.dist(float3(p.xy, fold(p.z))), 0.03);
    }
}
