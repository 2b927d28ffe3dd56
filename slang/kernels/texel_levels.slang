// Between an image's texels as a tensor and its levels, with a thread for each texel that is written.
// host/program/texel_levels.cpp runs these.

import isograd;
import engine.scene.tensor_memory;

/// As in engine/scene/texels.slang.
StructuredBuffer<ImageLevel> imageLevels;
RWStructuredBuffer<uint> texels;
RWStructuredBuffer<uint> moreTexels;

/// Two pictures with three floats for each texel.
struct Resampling
{
    uint2 from;
    uint2 to;
    uint2 fromSize;
    uint2 toSize;

    /// Of `from`, over the square of a texel of `to`. Places count in units that divide both kinds of texel.
    float3 meanOver(uint2 texel)
    {
        let start = texel * fromSize;
        let end = start + fromSize;
        var sum = float3(0);
        for (uint y = start.y / toSize.y; y * toSize.y < end.y; ++y)
        {
            for (uint x = start.x / toSize.x; x * toSize.x < end.x; ++x)
            {
                let overlap = min(uint2(x + 1, y + 1) * toSize, end) - max(uint2(x, y) * toSize, start);
                let share = float2(overlap) / float2(fromSize);
                let color = floatsAt(from) + 3 * (y * fromSize.x + x);
                sum += share.x * share.y * float3(color[0], color[1], color[2]);
            }
        }
        return sum;
    }

    float* colorAt(uint2 texel)
    {
        return floatsAt(to) + 3 * (texel.y * toSize.x + texel.x);
    }
}

/// `packTexel` of host/program/texels.cpp.
uint packTexel(float3 color)
{
    let halvings = uint(clamp(126 - int(asuint(largest(color)) >> 23), 0, 31));
    let roots = uint3(sqrt(color * float(1u << halvings)) * 511 + 0.5);
    return roots.r | roots.g << 9 | roots.b << 18 | halvings << 27;
}

/// Makes a level from the one before it, both as floats and packed. `level` counts through all images.
[shader("compute")]
[numthreads(8, 8, 1)]
void shrink(uint3 thread: SV_DispatchThreadID, uniform Resampling pictures, uniform uint level)
{
    if (any(thread.xy >= pictures.toSize))
        return;
    let mean = pictures.meanOver(thread.xy);
    for (int channel = 0; channel < 3; ++channel)
        pictures.colorAt(thread.xy)[channel] = mean[channel];

    let packed = imageLevels[level];
    let word = packTexel(saturate(mean / (packed.unit * 511 * 511)));
    let address = packed.address + thread.y * packed.size.x + thread.x;
    if (address >> 31 == 0)
        texels[address] = word;
    else
        moreTexels[address & 0x7fffffff] = word;
}

/// The adjoint of that: adds a level's gradient to that of the one before it.
[shader("compute")]
[numthreads(8, 8, 1)]
void spread(uint3 thread: SV_DispatchThreadID, uniform Resampling pictures)
{
    if (any(thread.xy >= pictures.toSize))
        return;
    let shares = float2(pictures.fromSize) / float2(pictures.toSize);
    let gradient = shares.x * shares.y * pictures.meanOver(thread.xy);
    for (int channel = 0; channel < 3; ++channel)
        pictures.colorAt(thread.xy)[channel] += gradient[channel];
}
