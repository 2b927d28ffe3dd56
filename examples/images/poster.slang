// Paints poster.png, a sun going down behind mountains and a lake:
//
//     isograd shader examples/images/poster.slang --size 640x360 -o examples/images/poster.png

import isograd;

RWTexture2D<float4> result;
/// 1 / width, 1 / height, width, height.
uniform float4 _TexelSize;

/// 1 where the signed distance is negative, with an edge one pixel wide.
float inside(float distance)
{
    return saturate(0.5 - distance * _TexelSize.w);
}

/// The picture is 1 high, and the shore is at y = 0.
float3 landscape(float2 p)
{
    let fromSun = distance(p, float2(-0.3, 0.27));
    var color = lerp(float3(0.9, 0.1, 0.16), float3(0.03, 0.2, 0.75), smoothstep(-0.1, 1.1, fromSun));
    color = lerp(color, float3(1, 0.42, 0.05), exp(-9 * square(fromSun)));
    var haze = color;
    color = lerp(color, float3(1, 0.92, 0.6), inside(fromSun - 0.16));
    for (int ridge = 0; ridge < 3; ++ridge)
    {
        let peaks = 0.12 - abs(fractalNoise(float3(p.x * 2.2, 0.5, 7 * ridge), 4, 0)) * 0.3;
        let height = (peaks + 0.1 + 0.13 * p.x) * (1.1 - 0.37 * ridge);
        haze = lerp(haze, float3(0.03, 0.01, 0.1), 0.6);
        color = lerp(color, haze, inside(p.y - height));
    }
    return color;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID)
{
    let p = (float2(thread.xy) + 0.5 - float2(0.5, 0.33) * _TexelSize.zw) * _TexelSize.y;
    let ripple = 0.5 * p.y * gradientNoise(float3(p * float2(6, 70), 0.5));
    let lake = 0.7 * landscape(float2(p.x + ripple, -1.4 * p.y));
    result[thread.xy] = float4(p.y > 0 ? landscape(p) : lake, 1);
}
