// Calls all that the generated module has, plainly and in both modes of differentiation.

import isograd;
import engine.scene.loading;
import scene_types;

StructuredBuffer<float> numbers;
/// The type and the quad of each shape.
StructuredBuffer<uint2> shapes;
RWStructuredBuffer<float4> results;

static uint chosenWord;
static float gradient;

[ForwardDerivative(numberForward)]
[BackwardDerivative(numberBackward)]
float number(uint word)
{
    return numbers[word];
}

DifferentialPair<float> numberForward(uint word)
{
    return diffPair(numbers[word], word == chosenWord ? 1.0 : 0.0);
}

void numberBackward(uint word, float incoming)
{
    gradient += word == chosenWord ? incoming : 0;
}

struct Source : IParameters
{
    uint quad;

    [Differentiable]
    float read(uint word)
    {
        return number(quad * 4 + word);
    }

    Source record(uint other)
    {
        return { other };
    }
}

struct DistanceQuery : IShapeQuery<float>
{
    float ask<T : ISDF>(T shape)
    {
        return shape.dist(float3(0, 0, 4));
    }
}

struct AlbedoQuery : IMaterialQuery<float3>
{
    TexturePoint at;

    [Differentiable]
    float3 ask<M : IMaterial>(M material)
    {
        return material.bsdf(at).appearance().diffuse;
    }
}

[Differentiable]
float distanceOf(uint2 shape, float3 p)
{
    return shapeDistance(shape.x, Source(shape.y), p);
}

/// The quads of a material, an emission, a light, the environment, the camera and a placement.
uniform uint4 quads;
uniform uint2 moreQuads;

[Differentiable]
float allTheRest(float3 p)
{
    TexturePoint at = { p, float3(0, 1, 0), float2(0), true, {} };
    AlbedoQuery query = { at };
    let sum = withMaterial<float3, AlbedoQuery, Source>(0, Source(quads.x), query) + emissionAt(0, Source(quads.y), at) +
              sampleLight(0, Source(quads.z), p, float2(0.5)).weight + lightAlong(0, Source(quads.z), -p).radiance +
              loadEnvironment(Source(quads.w)).radiance(p) +
              loadCamera(Source(moreQuads.x)).generateRay(float2(0), float2(0)).origin +
              loadPlacement(Source(moreQuads.y)).position;
    return sum.y;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void probeShapes(uint3 thread : SV_DispatchThreadID, uniform uint word)
{
    chosenWord = word;
    gradient = 0;
    let shape = shapes[thread.x];
    var p = diffPair(float3(0, 0, 4));
    let forward = fwd_diff(distanceOf)(shape, p);
    bwd_diff(distanceOf)(shape, p, 1);
    results[thread.x] = float4(withShape<float, DistanceQuery, Source>(shape.x, Source(shape.y), {}), forward.p, forward.d, gradient);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void probeRest(uniform uint word)
{
    chosenWord = word;
    gradient = 0;
    var p = diffPair(float3(0, 1, 0));
    let forward = fwd_diff(allTheRest)(p);
    bwd_diff(allTheRest)(p, 1);
    results[0] = float4(allTheRest(p.p), forward.p, forward.d, gradient);
    results[1] = float4(shapeCoordinates(0, Source(0), p.p).uv, shapeDistance(0, Source(0), p.p), 0);
}
