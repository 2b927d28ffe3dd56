// What a shader's `mainImage` runs in. Four threads in a row stand for a square of pixels, as in a fragment shader.

import isograd;
import engine.dispatch.loop_limit;
import shadertoy.support;

RWTexture2D<float4> result;
uniform float4 _TexelSize;
uniform float _Time;

/// The pictures of all channels. The first number is 0, for those that have none.
StructuredBuffer<float> texels;

export float tensorEntry(Tensor tensor, uint index)
{
    return texels[tensor.address.x + index];
}

/// `place` is a picture's start, and its shape.
Tensor texelsOf(uint4 place)
{
    return { uint2(place.x, 0), uint2(0), max(uint4(place.yzw, 1), 1) };
}

/// In groups of 8 x 8.
uint2 pixelOfThread(uint2 thread, uint index)
{
    return thread / 8 * 8 + uint2(index / 4 % 4, index / 16) * 2 + uint2(index % 2, index / 2 % 2);
}

void paint(uint2 pixel, float4 color)
{
    reportCutLoops();
    if (all(pixel < uint2(_TexelSize.zw)))
        result[pixel] = float4(color.rgb, 1);
}

float glslDx(float value)
{
    return (QuadReadAcrossX(value) - value) * (WaveGetLaneIndex() % 2 == 0 ? 1 : -1);
}

float glslDy(float value)
{
    return (QuadReadAcrossY(value) - value) * (WaveGetLaneIndex() / 2 % 2 == 0 ? 1 : -1);
}

vector<float, N> glslDx<let N : int>(vector<float, N> value)
{
    return (QuadReadAcrossX(value) - value) * (WaveGetLaneIndex() % 2 == 0 ? 1 : -1);
}

vector<float, N> glslDy<let N : int>(vector<float, N> value)
{
    return (QuadReadAcrossY(value) - value) * (WaveGetLaneIndex() / 2 % 2 == 0 ? 1 : -1);
}

/// The mip level of a lookup.
float glslLevel(GlslChannel channel, float2 uv)
{
    let place = uv * float2(glslSize(channel, 0));
    return log2(max(max(length(glslDx(place)), length(glslDy(place))), 1e-9));
}
