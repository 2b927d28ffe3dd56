// What a generated switch calls when the scene has no value of its kind. No record ever has one of these types.

import isograd;

struct AbsentShape : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return kInfinity;
    }
}

struct AbsentMesh
{
    MeshSurface surface()
    {
        return {};
    }
}

struct AbsentBsdf : IBsdf
{
    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        return float3(0);
    }
}

struct AbsentMaterial : IMaterial
{
    typealias Bsdf = AbsentBsdf;

    [Differentiable]
    AbsentBsdf bsdf(TexturePoint at)
    {
        return {};
    }
}

struct AbsentTexture : ITexture
{
    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return float3(0);
    }
}

struct AbsentLight : ILight
{
    [Differentiable]
    LightSample sample(float3 receiver, no_diff float2 u)
    {
        return { float3(0, 1, 0), kInfinity, float3(0), 0 };
    }
}
