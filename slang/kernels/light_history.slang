// Carries the denoiser's light from frame to frame, by reprojection (Schied et al., "Spatiotemporal Variance-Guided
// Filtering", 2017). host/live/light_history.h says when each entry point runs.

import isograd.math;

/// A pinhole or parallel camera, and the size of its picture.
struct Eye
{
    /// In w, half the picture's height at a depth of 1.
    float4 position;
    /// In w, 1 if its rays are parallel.
    float4 right;
    float4 up;
    float4 back;
    int4 size;

    bool holds(int2 pixel)
    {
        return all(pixel >= 0) && all(pixel < size.xy);
    }

    int index(int2 pixel)
    {
        return pixel.y * size.x + pixel.x;
    }

    /// The point at this distance along the ray through a pixel's centre.
    float3 pointAt(int2 pixel, float distance)
    {
        let film = (2 * float2(pixel) + 1 - float2(size.xy)) * float2(1, -1) / size.y;
        let across = position.w * (film.x * right.xyz + film.y * up.xyz);
        return position.xyz + (right.w != 0 ? across - distance * back.xyz : distance * normalize(across - back.xyz));
    }

    /// The width of a pixel at a point. It is negative behind a pinhole.
    float pixelWidthAt(float3 point)
    {
        return 2 * position.w / size.y * (right.w != 0 ? 1 : dot(position.xyz - point, back.xyz));
    }

    /// Counted so that centres are whole.
    float2 pixelOf(float3 point)
    {
        let offset = point - position.xyz;
        return float2(dot(offset, right.xyz), -dot(offset, up.xyz)) / pixelWidthAt(point) + 0.5 * float2(size.xy - 1);
    }
}

uniform Eye eye;
uniform Eye lastEye;

// This frame's G-buffer.
StructuredBuffer<float4> normalAndDepth;
StructuredBuffer<float4> albedoAndObject;

/// For each object, three rows of the matrix that takes its points to where they were.
StructuredBuffer<float4> motions;

// Of the last frame and of this one: each pixel's point with its object in w, and its light with the samples in that.
StructuredBuffer<float4> lastPoints;
StructuredBuffer<float4> lastLight;
RWStructuredBuffer<float4> points;
RWStructuredBuffer<float4> keptLight;

/// How the new samples in a window differ from the past, in sums of brightness over its pixels.
struct Change
{
    float sum = 0;
    float count = 0;
    float squares = 0;
    /// Of the past light.
    float level = 0;

    Change plus(Change other)
    {
        return { sum + other.sum, count + other.count, squares + other.squares, level + other.level };
    }

    /// 1 if noise explains the difference.
    float trust()
    {
        let mean = sum / count;
        let unseen = 0.01 * level / count;
        let variance = max(squares / count - mean * mean, 0) / (count - 1) + unseen * unseen;
        let score = abs(mean) * rsqrt(variance + 1e-30);
        return count < 5 ? 0 : 1 - smoothstep(kChangeScores.x, kChangeScores.y, score);
    }
}

/// The last frame's light at this frame's pixels, and the change in the 5 x 5 pixels around each.
RWStructuredBuffer<float4> carried;
RWStructuredBuffer<Change> changes;

/// This frame's own light, as in denoise.slang, and where the blend goes.
StructuredBuffer<float4> source;
RWStructuredBuffer<float4> target;

/// A change that is hidden by noise fades within about this many frames.
static const float kMostCarried = 10;

/// Unequal, so that a change of hue counts too.
static const float3 kBrightness = float3(0.55, 0.35, 0.1);

/// In standard errors of the mean: where a difference from the past begins to count, and where it leaves no trust.
static const float2 kChangeScores = float2(1.8, 3.2);

[shader("compute")]
[numthreads(8, 8, 1)]
void reproject(int2 pixel: SV_DispatchThreadID)
{
    if (!eye.holds(pixel))
        return;
    let index = eye.index(pixel);
    let object = albedoAndObject[index].w;
    let point = float4(eye.pointAt(pixel, normalAndDepth[index].w), 1);
    points[index] = float4(point.xyz, object);
    let first = 3 * max(int(object) - 1, 0);
    let motion = float3x4(motions[first], motions[first + 1], motions[first + 2]);
    let before = mul(motion, point);
    let normal = normalize(mul(motion, float4(normalAndDepth[index].xyz, 0)));
    let width = lastEye.pixelWidthAt(before);
    let place = clamp(lastEye.pixelOf(before), -2, 1e5);

    var sum = float4(0);
    var total = 0.0;
    for (int i = 0; i < 4 && object > 0 && width > 0; ++i)
    {
        let corner = int2(i % 2, i / 2);
        let tap = int2(floor(place)) + corner;
        if (!lastEye.holds(tap))
            continue;
        let there = lastPoints[lastEye.index(tap)];
        let light = lastLight[lastEye.index(tap)];
        let shares = select(corner == 1, frac(place), 1 - frac(place));
        let isSame = there.w == object && abs(dot(there.xyz - before, normal)) < width && light.w > 0;
        let weight = isSame ? shares.x * shares.y : 0;
        sum += weight * light;
        total += weight;
    }
    carried[index] = total > 0.05 ? sum / total : float4(0);
}

/// Shadows, reflections and sliders change the light of a surface that stays. Where the new samples around a pixel
/// differ from the past by more than their noise explains, the past is dropped.
[shader("compute")]
[numthreads(8, 8, 1)]
void judge(int2 pixel: SV_DispatchThreadID)
{
    if (!eye.holds(pixel))
        return;
    var change = Change();
    for (int i = 0; i < 25; ++i)
    {
        let tap = pixel + int2(i % 5, i / 5) - 2;
        if (!eye.holds(tap) || source[eye.index(tap)].w < 0 || carried[eye.index(tap)].w == 0)
            continue;
        let past = dot(carried[eye.index(tap)].rgb, kBrightness);
        let difference = dot(source[eye.index(tap)].rgb, kBrightness) - past;
        change = change.plus({ difference, 1, difference * difference, past });
    }
    changes[eye.index(pixel)] = change;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void blend(int2 pixel: SV_DispatchThreadID, uniform float samples)
{
    if (!eye.holds(pixel))
        return;
    let index = eye.index(pixel);
    let own = source[index];
    // A small window finds a shadow's edge, and a large one a faint change.
    var wide = Change();
    for (int i = 0; i < 9; ++i)
    {
        let tap = pixel + 5 * (int2(i % 3, i / 3) - 1);
        if (eye.holds(tap))
            wide = wide.plus(changes[eye.index(tap)]);
    }
    let past = min(carried[index].w, kMostCarried) * changes[index].trust() * wide.trust();
    let light = (samples * own.rgb + past * carried[index].rgb) / (samples + past);
    let isKept = own.w >= 0 && isFinite(light);
    target[index] = isKept ? float4(light, own.w) : own;
    keptLight[index] = isKept ? float4(light, samples + past) : float4(0);
}
