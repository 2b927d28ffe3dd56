import isograd.attributes;
import isograd.math;
import isograd.sampling.sampler;
import isograd.texture;

/// Clouds that fill space, so that they need no coordinates. Detail finer than the pixel's footprint fades away.
struct Noise<L : ITexture, H : ITexture> : ITexture
{
    /// Shows where the noise is low.
    [Default(0)] L low;
    /// Shows where the noise is high.
    [Default(1)] H high;
    /// The size of the largest blotches along each axis. Unequal sizes make a grain.
    [Range(0.02, 2)] [Limits(1e-9, 1e9)] float3 size = float3(0.25);
    /// Layers of detail, each half as large and half as strong as the last.
    [Range(1, 8)] [Limits(1, 8)] int octaves = 4;
    /// Above 1, the clouds harden into patches.
    [Range(0, 10)] float contrast = 1;
    /// Multiplies the colour.
    [Color] [Range(0, 1)] [Limits(0, 1e30)] float3 scale = float3(1);

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let width = max(norm(at.footprint.dpdx / size), norm(at.footprint.dpdy / size));
        let highWeight = saturate(0.5 + 0.7 * contrast * fractalNoise(at.position / size, octaves, width));
        return scale * (low.evaluate(at) * (1 - highWeight) + high.evaluate(at) * highWeight);
    }
}

/// Up to 8 octaves of `gradientNoise`. An octave fades out as `width` grows from a quarter of its cell to a whole one.
[Differentiable]
float fractalNoise(float3 p, int octaves, float width)
{
    var sum = 0.0;
    [MaxIters(8)]
    for (int octave = 0; octave < min(octaves, 8); octave++)
    {
        let frequency = float(1 << octave);
        // The shift keeps the octaves' lattices, where the noise is 0, apart.
        let shift = float3(0.37, 0.61, 0.83) * float(octave + 1);
        sum += gradientNoise(p * frequency + shift) * saturate((1 - width * frequency) / 0.75) * (1 / frequency);
    }
    return sum;
}

/// Smooth noise with a mean of 0, mostly within 0.5 of it, and about one bump to a unit of length (Perlin, "Improving
/// Noise", 2002).
[Differentiable]
float gradientNoise(float3 p)
{
    let cell = int3(no_diff floor(p));
    let inside = p - float3(cell);
    let t = inside * inside * inside * (inside * (inside * 6 - 15) + 10);
    // A corner's slope is 2 / 1023 times three fields of its hash, less 1. The fields stay where they are in the word,
    // and the ones are summed beforehand, since the weighted mean of the corners is `t`.
    let perField = (2.0 / 1023) / float3(1, 1 << 10, 1 << 20);
    var sum = dot(t - inside, float3(1));
    [ForceUnroll]
    for (int i = 0; i < 8; i++)
    {
        let corner = int3(i & 1, (i >> 1) & 1, i >> 2);
        let key = uint3(cell + corner) * uint3(0x9e3779b1, 0x85ebca77, 0xc2b2ae3d);
        let fields = float3(hash(key.x + key.y + key.z) & uint3(1023, 1023 << 10, 1023 << 20));
        let weight = select(corner == 0, 1 - t, t);
        sum += weight.x * weight.y * weight.z * dot(fields, (inside - float3(corner)) * perField);
    }
    return sum;
}

#define ANCHORS_OF_textures_noise
#include "isograd/anchors.slangh"
