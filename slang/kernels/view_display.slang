// Turns what the renderer made into the sRGB codes that the window shows.
// host/live/display.cpp mirrors the types.

enum ViewChannel
{
    Color,
    Normals,
    Depth,
    Steps,
    Slice
}

enum ToneCurve
{
    None,
    Filmic,
    Reinhard
}

struct Style
{
    ViewChannel channel;
    ToneCurve curve;
    float gain;
    /// The depth that is shown as middle grey.
    float middleDepth;
    /// The distance between the contours of a slice.
    float contourSpacing;
    /// The object to outline, counted from 1, or 0.
    uint outlined;
    uint isBottomUp;
    uint isEncoded;
    uint isTransparent;
}

StructuredBuffer<float4> picture;
StructuredBuffer<uint> emptySamples;
// From kernels/gbuffer.slang.
StructuredBuffer<float4> normalAndDepth;
StructuredBuffer<float4> albedoAndObject;
StructuredBuffer<uint> marchSteps;
// From kernels/view_probes.slang.
StructuredBuffer<float> distances;

[format("rgba32f")]
RWTexture2D<float4> screen;

static const float3 kOutlineCodes = float3(1, 0.62, 0.1);

struct Pixel
{
    int2 at;
    int2 size;

    int neighbour(int x, int y)
    {
        let inside = clamp(at + int2(x, y), 0, size - 1);
        return inside.y * size.x + inside.x;
    }
}

/// The curves of host/image/color.cpp, which files get.
float3 toneMapped(float3 radiance, ToneCurve curve)
{
    let x = select(radiance > 0, min(radiance, 1e9), 0);
    if (curve == ToneCurve.Reinhard)
        return x / (1 + x);
    return min(curve == ToneCurve.Filmic ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14) : x, 1);
}

float3 encodeSrgb(float3 x)
{
    return select(x <= 0.0031308, 12.92 * x, 1.055 * pow(x, 1 / 2.4) - 0.055);
}

/// Dark blue at no steps, through red and yellow, to white at 255.
float3 heat(uint steps)
{
    let level = saturate(log2(1.0 + steps) / 8);
    let blue = max(0.45 - 1.4 * abs(level - 0.22), 4 * level - 3);
    return saturate(float3(2 * level - 0.2, 2.2 * level - 1, blue));
}

/// Orange outside and blue inside, with contours, and a white line at the surface.
float3 sliceCodes(Pixel pixel, float spacing, float3 behind)
{
    let distance = distances[pixel.neighbour(0, 0)];
    if (distance > 1e29)
        return 0.45 * behind;
    let sides = float4(distances[pixel.neighbour(-1, 0)], distances[pixel.neighbour(1, 0)],
                       distances[pixel.neighbour(0, -1)], distances[pixel.neighbour(0, 1)]);
    let changes = abs(sides - distance);
    let perPixel = max(length(min(changes.xz, changes.yw)), 1e-4 * spacing);
    let toContour = abs(distance - spacing * round(distance / spacing));
    var codes = distance > 0 ? float3(0.9, 0.6, 0.3) : float3(0.35, 0.62, 0.95);
    codes *= 0.6 + 0.4 * exp(-0.15 * abs(distance) / spacing);
    codes *= 1 - 0.35 * saturate(1.2 - toContour / perPixel) * saturate(spacing / perPixel - 2);
    return lerp(codes, 1, saturate(1.8 - abs(distance) / perPixel));
}

/// How much of a pixel the band around an object covers.
float outlineCover(Pixel pixel, uint object)
{
    if (albedoAndObject[pixel.neighbour(0, 0)].w == object)
        return 0;
    var cover = 0.0;
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x)
        {
            let reach = x != 0 && y != 0 ? 1 : 2;
            if (albedoAndObject[pixel.neighbour(reach * x, reach * y)].w == object)
                cover += 0.5;
        }
    return saturate(cover);
}

float3 channelCodes(Pixel pixel, Style style)
{
    let index = pixel.neighbour(0, style.isBottomUp != 0 ? pixel.size.y - 1 - 2 * pixel.at.y : 0);
    if (style.channel == ViewChannel.Steps)
        return heat(marchSteps[index]);
    if (style.channel == ViewChannel.Normals || style.channel == ViewChannel.Depth)
    {
        let geometry = normalAndDepth[index];
        if (style.channel == ViewChannel.Normals)
            return 0.5 * geometry.xyz + 0.5;
        let relative = geometry.w / style.middleDepth;
        return geometry.w > 0 ? 1 / (1 + relative * relative) : 0;
    }
    let alpha = style.isTransparent != 0 ? 1 - emptySamples[index] / max(picture[index].w, 1) : 1;
    let checker = ((pixel.at.x ^ pixel.at.y) & 8) != 0 ? 0.2 : 0.3;
    let color = lerp(checker, toneMapped(style.gain * picture[index].rgb / max(alpha, 1e-9), style.curve), alpha);
    let codes = style.isEncoded != 0 ? color : encodeSrgb(color);
    if (style.channel == ViewChannel.Slice)
        return sliceCodes(pixel, style.contourSpacing, codes);
    return codes;
}

/// Paints the columns from `columns.x` up to `columns.y`.
[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Style style, uniform int2 size, uniform int2 columns)
{
    let pixel = Pixel(int2(thread.x + columns.x, thread.y), size);
    if (pixel.at.x >= columns.y || pixel.at.y >= size.y)
        return;
    var codes = channelCodes(pixel, style);
    if (style.outlined != 0)
        codes = lerp(codes, kOutlineCodes, outlineCover(pixel, style.outlined));
    screen[pixel.at] = float4(codes, 1);
}
