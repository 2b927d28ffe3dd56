// The loss of a fit by Adam: a smoothed L1 norm of the error at several sizes of blur (after Vicini, Speierer and Jakob,
// "Differentiable Signed Distance Function Rendering", 2022). host/optimize/device_loss.cpp runs these in turn.

import isograd;

/// Each level's cells are twice as wide as those of the one before.
static const uint kLevels = 5;

/// A pixel counts as showing the background if it is this much nearer to that than to the render.
static const float kBackgroundRatio = 10;

struct Comparison
{
    uint2 size;
    float perSample;
    /// The target's mean, which is the unit of errors.
    float brightness;
    /// What each pixel's weight is multiplied by.
    float scale;
    /// What a unit of depth is worth to a pixel that shows the background, against a unit of error.
    float carving;

    uint2 sizeOf(uint level)
    {
        return ((size - 1) >> level) + 1;
    }

    uint indexOf(uint level, uint2 cell)
    {
        var start = 0u;
        for (uint finer = 0; finer < level; ++finer)
            start += sizeOf(finer).x * sizeOf(finer).y;
        return start + cell.y * sizeOf(level).x + cell.x;
    }
}

/// Of the render's samples.
StructuredBuffer<float4> sums;
/// How much the pixel counts is in w. A negative channel was clipped, and is only a lower bound.
StructuredBuffer<float4> targets;
/// The picture without the solids that are fitted.
StructuredBuffer<float4> backgrounds;
/// All levels, from the pixels up.
RWStructuredBuffer<float3> errors;
/// The `pixelWeights` of kernels/reverse.slang.
RWStructuredBuffer<float4> weights;
/// For each row, in units of 1 / 1024.
RWStructuredBuffer<uint> rowLosses;

float3 errorOf(float3 color, float4 target, float brightness)
{
    let error = (color - abs(target.rgb)) * (target.w / brightness);
    return select(target.rgb < 0, min(error, 0), error);
}

[shader("compute")]
[numthreads(8, 8, 1)]
void blurErrors(uint3 thread: SV_DispatchThreadID, uniform Comparison comparison, uniform uint level)
{
    if (any(thread.xy >= comparison.sizeOf(level)))
        return;
    let index = comparison.indexOf(level, thread.xy);
    if (level == 0)
    {
        errors[index] = errorOf(sums[index].rgb * comparison.perSample, targets[index], comparison.brightness);
        return;
    }
    var sum = float3(0);
    for (uint i = 0; i < 4; ++i)
        sum += errors[comparison.indexOf(level - 1, min(2 * thread.xy + uint2(i % 2, i / 2), comparison.sizeOf(level - 1) - 1))];
    errors[index] = sum / 4;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void weighPixels(uint3 thread: SV_DispatchThreadID, uniform Comparison comparison)
{
    if (any(thread.xy >= comparison.size))
        return;
    var loss = float3(0);
    var slope = float3(0);
    for (uint level = 0; level < kLevels; ++level)
    {
        // Within a render's noise the norm is a square, or the fit would match the noise's median and not its mean.
        let knee = 0.5 / (1 << level);
        let error = errors[comparison.indexOf(level, thread.xy >> level)];
        let hypotenuse = sqrt(error * error + knee * knee);
        loss += (hypotenuse - knee) / kLevels;
        slope += error / (hypotenuse * kLevels);
    }
    InterlockedAdd(rowLosses[thread.y], uint(1024 * min(dot(loss, float3(1.0 / 3)), 64) + 0.5));

    // No derivative opens a hole. So where the target shows the background, the surface in its way is pushed back.
    let index = comparison.indexOf(0, thread.xy);
    let target = targets[index];
    var push = 0.0;
    if (comparison.carving > 0)
    {
        // The pixels around it must agree, or chance and the blur of outlines would wear the solid away.
        var without = 0.0;
        for (int i = 0; i < 9; ++i)
        {
            let near = comparison.indexOf(0, uint2(clamp(int2(thread.xy) + int2(i % 3, i / 3) - 1, 0, int2(comparison.size) - 1)));
            without = max(without, length(errorOf(backgrounds[near].rgb, targets[near], comparison.brightness)));
        }
        let now = length(errors[index]);
        push = comparison.carving * saturate(1 - kBackgroundRatio * without / (now + 1e-6));
    }
    weights[index] = comparison.scale * float4(slope * (target.w / comparison.brightness), -push);
}
