import isograd;
import engine.scene.texels;

enum Lookup
{
    Checker,
    Noise,
    Image,
    BlurredSky,
}

/// The footprint is a square of `width` along x and z, or along u and v.
struct Query
{
    float3 position;
    float width;
    float3 normal;
    uint hasCoordinates;
}

StructuredBuffer<Query> queries;
RWStructuredBuffer<float4> colors;

[shader("compute")] [numthreads(64, 1, 1)]
void look(uint i : SV_DispatchThreadID, uniform float2 size, uniform Lookup lookup, uniform uint image, uniform uint count)
{
    if (i >= count)
        return;
    let q = queries[i];
    Footprint footprint = { float3(q.width, 0, 0), float3(0, 0, q.width), float2(q.width, 0), float2(0, q.width) };
    TexturePoint at = { q.position, q.normal, q.position.xz, q.hasCoordinates != 0, footprint };
    let white = Constant(float3(1));
    let black = Constant(float3(0));

    var color = ImageSky(Image(image), float3(1), 0).blurred(q.normal, q.width);
    if (lookup == Lookup.Checker)
        color = Checker<Constant, Constant>(white, black, size.x, float3(1, 2, 3)).evaluate(at);
    if (lookup == Lookup.Noise)
        color = Noise<Constant, Constant>(black, white, size.xxx, 4, 1, float3(1, 2, 3)).evaluate(at);
    if (lookup == Lookup.Image)
        color = ImageTexture(Image(image), size, float2(0), float3(1)).evaluate(at);
    colors[i] = float4(color, 1);
}
