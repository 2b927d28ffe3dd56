// An edge-avoiding a-trous filter that is steered by an estimate of the noise (Dammertz et al., "Edge-Avoiding A-Trous
// Wavelet Transform for fast Global Illumination Filtering", 2010; Schied et al., "Spatiotemporal Variance-Guided
// Filtering", 2017).
//
// A pixel is taken as emission + albedo * light. Only the light is filtered, so textures and emitters keep their edges.

import isograd.math;

StructuredBuffer<float4> picture;

// Sums as in host/render/denoiser_features.h: over the picture's own samples, and over more of them.
StructuredBuffer<float4> ownAlbedoSums;
StructuredBuffer<float4> ownEmissionSums;
StructuredBuffer<float4> albedoSums;
StructuredBuffer<float4> emissionSums;
StructuredBuffer<float4> geometrySums;

/// Each pass reads one and writes the other: the light, and its variance or `kUnlit`.
StructuredBuffer<float4> source;
RWStructuredBuffer<float4> target;

/// Marks a pixel in which no sample found a surface, so that it says nothing about the light.
static const float kUnlit = -1;

// How much two pixels may differ and still be averaged.
static const float kNoiseTolerance = 10;
static const float kNormalTolerance = 0.4;
static const float kDepthTolerance = 0.03;
static const float kAlbedoTolerance = 1.0;

/// At up to 16 samples, a pixel that is so many times as bright as those around it is a firefly.
static const float kFireflyContrast = 2;

struct Grid
{
    int2 size;

    bool holds(int2 pixel)
    {
        return all(pixel >= 0) && all(pixel < size);
    }

    /// That of the nearest pixel, for a place outside.
    int index(int2 pixel)
    {
        let inside = clamp(pixel, int2(0), size - 1);
        return inside.y * size.x + inside.x;
    }
}

/// The mean surface of a pixel.
struct PixelFeatures
{
    float3 albedo;
    float3 normal;
    /// It is all but linear across a plane.
    float inverseDepth;

    static PixelFeatures at(int index)
    {
        let albedo = albedoSums[index];
        let geometry = geometrySums[index] / max(albedo.w, 1e-9);
        return { albedo.rgb / max(albedo.w, 1e-9), geometry.xyz, geometry.w };
    }

    /// 0 for the same surface. `allowed` is the change in inverse depth that its slope explains.
    float featureDistance(PixelFeatures other, float allowed)
    {
        let turn = (normal - other.normal) / kNormalTolerance;
        let tint = (albedo - other.albedo) / kAlbedoTolerance;
        let gap = abs(inverseDepth - other.inverseDepth) / (allowed + kDepthTolerance * inverseDepth + 1e-30);
        return dot(turn, turn) + dot(tint, tint) + gap;
    }
}

/// The gentler of the slopes on a pixel's two sides, as the other may be an outline.
float inverseDepthSlope(Grid grid, int2 pixel, int2 step)
{
    let here = PixelFeatures.at(grid.index(pixel)).inverseDepth;
    let before = abs(PixelFeatures.at(grid.index(pixel - step)).inverseDepth - here);
    let after = abs(PixelFeatures.at(grid.index(pixel + step)).inverseDepth - here);
    return grid.holds(pixel - step) && grid.holds(pixel + step) ? min(before, after) : max(before, after);
}

[shader("compute")]
[numthreads(8, 8, 1)]
void separate(int2 pixel: SV_DispatchThreadID, uniform Grid grid)
{
    if (!grid.holds(pixel))
        return;
    let index = grid.index(pixel);
    let samples = max(ownEmissionSums[index].w, 1);
    let albedo = ownAlbedoSums[index] / samples;
    let light = (picture[index].rgb - ownEmissionSums[index].rgb / samples) / max(albedo.rgb, 1e-4);
    target[index] = albedo.w > 0 ? float4(light, 0) : float4(0, 0, 0, kUnlit);
}

/// Takes the light of a firefly down to that of its neighbours. Smoothing would copy it to each tap of each pass.
[shader("compute")]
[numthreads(8, 8, 1)]
void despeckle(int2 pixel: SV_DispatchThreadID, uniform Grid grid)
{
    if (!grid.holds(pixel))
        return;
    // The third brightest of 24 is on any line through the pixel, and is seldom another firefly.
    var brightest = float3(0);
    var count = 0;
    for (int i = 0; i < 25; ++i)
    {
        let neighbour = pixel + int2(i % 5, i / 5) - 2;
        let there = source[grid.index(neighbour)];
        let counts = i != 12 && grid.holds(neighbour) && there.w != kUnlit;
        let light = counts ? largest(there.rgb) : 0;
        brightest = max(brightest, min(float3(light), float3(light, brightest.xy)));
        count += counts ? 1 : 0;
    }
    let index = grid.index(pixel);
    var here = source[index];
    if (count >= 8 && largest(here.rgb) > kFireflyContrast * sqrt(max(picture[index].w / 16, 1)) * brightest.z)
        here.rgb *= brightest.z / largest(here.rgb);
    target[index] = here;
}

/// Estimates the variance from second differences nearby. A shadow's edge is smooth along one direction and noise
/// along none, so the least of four directions counts.
[shader("compute")]
[numthreads(8, 8, 1)]
void measure(int2 pixel: SV_DispatchThreadID, uniform Grid grid)
{
    if (!grid.holds(pixel))
        return;
    const int2 steps[] = { int2(1, 0), int2(0, 1), int2(1, 1), int2(1, -1) };
    var sums = float4(0);
    var counts = float4(0);
    for (int i = 0; i < 9; ++i)
    {
        let center = pixel + int2(i % 3, i / 3) - 1;
        let middle = source[grid.index(center)];
        [ForceUnroll]
        for (int direction = 0; direction < 4; ++direction)
        {
            let before = source[grid.index(center - steps[direction])];
            let after = source[grid.index(center + steps[direction])];
            let bend = before.rgb + after.rgb - 2 * middle.rgb;
            let isLit = min(before.w, min(middle.w, after.w)) != kUnlit;
            sums[direction] += isLit ? dot(bend, bend) : 0;
            counts[direction] += isLit ? 1 : 0;
        }
    }
    // The second difference of independent values has six times their variance.
    let variances = select(counts > 0, sums / (6 * max(counts, 1)), float4(kInfinity));
    let least = min(smallest(variances.xyz), variances.w);
    // The more samples there are, the more of what is left is fine detail and not noise.
    let index = grid.index(pixel);
    let variance = least < kInfinity ? least * rsqrt(max(picture[index].w / 16, 1)) : 0;
    target[index] = float4(source[index].rgb, source[index].w == kUnlit ? kUnlit : variance);
}

/// Averages 5 x 5 pixels that are `stride` apart.
[shader("compute")]
[numthreads(8, 8, 1)]
void smooth(int2 pixel: SV_DispatchThreadID, uniform Grid grid, uniform int stride)
{
    if (!grid.holds(pixel))
        return;
    let here = source[grid.index(pixel)];
    let features = PixelFeatures.at(grid.index(pixel));
    let slope = float2(inverseDepthSlope(grid, pixel, int2(1, 0)), inverseDepthSlope(grid, pixel, int2(0, 1)));

    var sum = float4(0);
    var total = 0.0;
    for (int i = 0; i < 25; ++i)
    {
        let tap = int2(i % 5, i / 5) - 2;
        let index = grid.index(pixel + stride * tap);
        let there = source[index];
        let change = there.rgb - here.rgb;
        // A quiet pixel does not take a neighbour's noise as an excuse, or highlights and fireflies would bleed in.
        let variance = here.w + min(there.w, 4 * here.w);
        let contrast = here.w == kUnlit ? 0 : dot(change, change) / (kNoiseTolerance * variance + 1e-30);
        let featureDistance = features.featureDistance(PixelFeatures.at(index), dot(slope, float2(abs(stride * tap))));
        let counts = grid.holds(pixel + stride * tap) && there.w != kUnlit;
        let weight = counts ? exp(-(0.45 * dot(float2(tap), float2(tap)) + contrast + featureDistance)) : 0;
        sum += weight * float4(there.rgb, weight * there.w);
        total += weight;
    }
    target[grid.index(pixel)] = total > 1e-6 ? float4(sum.rgb / total, sum.w / (total * total)) : here;
}

/// Writes the finished pixel, with the picture's own count of samples.
[shader("compute")]
[numthreads(8, 8, 1)]
void combine(int2 pixel: SV_DispatchThreadID, uniform Grid grid, uniform float rawShare)
{
    if (!grid.holds(pixel))
        return;
    let index = grid.index(pixel);
    let color = (emissionSums[index].rgb + albedoSums[index].rgb * source[index].rgb) / max(emissionSums[index].w, 1);
    let raw = picture[index];
    target[index] = isFinite(color) && rawShare < 1 ? float4(lerp(max(color, 0), raw.rgb, rawShare), raw.w) : raw;
}
