// Paints sky.exr, a latitude-longitude picture of a late afternoon:
//
//     isograd shader examples/images/sky.slang --size 768x384 -o examples/images/sky.exr

import isograd;

RWTexture2D<float4> result;
/// 1 / width, 1 / height, width, height.
uniform float4 _TexelSize;

static const float3 kToSun = normalize(float3(-0.8, 0.42, 0.3));

float3 clearSky(float3 direction)
{
    let sunward = dot(direction, kToSun);
    let haze = lerp(float3(0.75, 0.72, 0.78), float3(1.7, 1.05, 0.55), square(0.5 + 0.5 * sunward));
    let air = lerp(float3(0.07, 0.19, 0.52), haze, exp(-4.5 * max(direction.y, 0)));
    return air + float3(2, 1.4, 0.7) * exp(25 * (sunward - 1));
}

/// A layer of cloud, bright where it thins towards the sun.
float3 withClouds(float3 sky, float3 direction)
{
    let place = float3(direction.xz * 1.3 / (max(direction.y, 0) + 0.18), 3.7);
    let density = fractalNoise(place, 6, 0);
    let lit = saturate(0.55 + 2.5 * (density - fractalNoise(place + 0.15 * kToSun.xzy, 4, 0)));
    let cloud = lerp(float3(0.42, 0.42, 0.55), float3(1.7, 1.35, 1.05), lit);
    return lerp(sky, cloud, smoothstep(0.03, 0.4, density) * smoothstep(0, 0.15, direction.y));
}

/// Three ridges, each nearer and darker than the last.
float3 withHills(float3 sky, float3 direction)
{
    var color = sky;
    for (int ridge = 0; ridge < 3; ++ridge)
    {
        let height = 0.06 - 0.03 * ridge + 0.08 * fractalNoise(float3(unit(direction.xz) * 3, 5 * ridge), 4, 0);
        let land = lerp(clearSky(direction), float3(0.06, 0.07, 0.1), 0.5 + 0.22 * ridge);
        color = lerp(color, land, smoothstep(0.005, -0.005, direction.y - height));
    }
    return color;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID)
{
    // A shader's rows count from the bottom.
    let angles = ((float2(thread.xy) + 0.5) * _TexelSize.xy - 0.5) * float2(2 * kPi, kPi);
    let direction = float3(sin(angles.x) * cos(angles.y), sin(angles.y), -cos(angles.x) * cos(angles.y));
    let sun = float3(1300, 980, 620) * smoothstep(0.04, 0.025, distance(direction, kToSun));
    let color = withHills(withClouds(clearSky(direction), direction), direction) + sun;
    // Keeping ten bits of each value lets the file compress well.
    result[thread.xy] = float4(asfloat(asuint(color) & 0xffffc000), 1);
}
