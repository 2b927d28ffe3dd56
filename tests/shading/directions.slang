// Every way of picking a direction, behind one switch, so that they share their tests. See directions.h.

import isograd;
import engine.scene.texels;

enum Kind
{
    Diffuse,
    Metal,
    Glass,
    Plastic,
    MetallicRoughness,
    DefaultBsdf,
    Cone,
    Sun,
    DefaultSky,
    ImageSky,
}

struct Subject
{
    float3 wo;
    Kind kind;
    float3 color;
    float roughness;
    float ior;
    float degrees;
}

/// What is known about a direction.
struct Answer
{
    float3 direction;
    float pdf;
    /// `sample` gives its weight here, and the other functions their value.
    float3 value;
    float eta;
}

/// Uses the interface's own `sample` and `pdf`.
struct Velvet : IBsdf
{
    [Differentiable]
    float3 eval(float3 wo, float3 wi)
    {
        return float3(wo.z * wi.z > 0 ? wi.z * wi.z / kPi : 0);
    }
}

/// Samples if `picks`, with `given` as the random numbers, and otherwise evaluates the direction `given`.
Answer askBsdf<B : IBsdf>(B bsdf, float3 wo, bool picks, float3 given)
{
    if (!picks)
        return { given, bsdf.pdf(wo, given), bsdf.eval(wo, given), 1 };
    let picked = bsdf.sample(wo, given);
    return { picked.wi, picked.pdf, picked.weight, picked.eta };
}

/// The sky's poles are turned to z, where those of the tests' bins are.
Answer askSky<E : IEnvironment>(E sky, bool picks, float3 given)
{
    let direction = picks ? sky.sample(given.xy) : given.yzx;
    let pdf = sky.pdf(direction);
    return { direction.zxy, pdf, sky.radiance(direction) / (picks ? pdf : 1), 1 };
}

Answer askSun(SunLight sun, bool picks, float3 given)
{
    let seen = sun.along(given);
    if (!picks)
        return { given, any(seen.radiance != 0) ? seen.pdf : 0, seen.radiance, 1 }; // The rim's band is dark.
    let picked = sun.sample(float3(0), given.xy);
    return { picked.direction, picked.pdf, picked.weight, 1 };
}

Answer askCone(float oneMinusCosine, bool picks, float3 given)
{
    let pdf = picks || 1 - given.z < oneMinusCosine ? 1 / (2 * kPi * oneMinusCosine) : 0;
    return { picks ? sampleCone(given.xy, oneMinusCosine) : given, pdf, float3(picks ? 1 : pdf), 1 };
}

Answer ask(Subject s, bool picks, float3 given)
{
    TexturePoint at = {};
    let color = Constant(s.color);
    let roughness = ConstantScalar(s.roughness);
    switch (s.kind)
    {
    case Kind.Diffuse:
        return askBsdf(Diffuse<Constant>(color).bsdf(at), s.wo, picks, given);
    case Kind.Metal:
        return askBsdf(Metal<Constant, ConstantScalar>(color, roughness).bsdf(at), s.wo, picks, given);
    case Kind.Glass:
        return askBsdf(Glass<ConstantScalar, Constant>(s.ior, roughness, color).bsdf(at), s.wo, picks, given);
    case Kind.Plastic:
        return askBsdf(Plastic<Constant, ConstantScalar>(color, roughness, s.ior).bsdf(at), s.wo, picks, given);
    case Kind.MetallicRoughness:
        let mixed = MetallicRoughness<Constant, ConstantScalar, ConstantScalar>(color, ConstantScalar(0.3), roughness);
        return askBsdf(mixed.bsdf(at), s.wo, picks, given);
    case Kind.DefaultBsdf:
        return askBsdf(Velvet(), s.wo, picks, given);
    case Kind.Cone:
        return askCone(1 - cos(radians(s.degrees)), picks, given);
    case Kind.Sun:
        return askSun(SunLight(s.wo, s.color, s.degrees), picks, given);
    case Kind.DefaultSky:
        return askSky(UniformSky(s.color), picks, given);
    default:
        return askSky(ImageSky(Image(0), s.color, s.degrees), picks, given);
    }
}

StructuredBuffer<float4> directions;
RWStructuredBuffer<Answer> answers;
RWStructuredBuffer<float> probabilities;

[shader("compute")] [numthreads(64, 1, 1)]
void pick(uint i : SV_DispatchThreadID, uniform Subject subject, uniform uint count, uniform bool stratified)
{
    let independent = uint3(hash(hash(3 * i) + 1), hash(hash(3 * i + 1) + 1), hash(hash(3 * i + 2) + 1));
    // A lattice that is even in all three numbers at once, so that means are precise with few samples.
    let lattice = 0x80000000 + i * uint3(0xc13fa9a9, 0x91e10da5, 0xffffffff / count + 1);
    if (i < count)
        answers[i] = ask(subject, true, float3((stratified ? lattice : independent) >> 8) / 16777216);
}

[shader("compute")] [numthreads(64, 1, 1)]
void evaluate(uint i : SV_DispatchThreadID, uniform Subject subject, uniform uint count)
{
    if (i < count)
        answers[i] = ask(subject, false, directions[i].xyz);
}

/// Integrates the density over bins of equal longitude (x) and polar angle (y), by the midpoint rule.
[shader("compute")] [numthreads(8, 8, 1)]
void integrate(uint2 bin : SV_DispatchThreadID, uniform Subject subject, uniform uint2 bins)
{
    const uint steps = 24;
    let step = float2(2 * kPi, kPi) / float2(bins * steps);
    var sum = 0.0;
    for (uint i = 0; i < steps * steps; i++)
    {
        let angles = (float2(bin * steps + uint2(i % steps, i / steps)) + 0.5) * step;
        let direction = float3(-sin(angles.y) * float2(cos(angles.x), sin(angles.x)), cos(angles.y));
        sum += ask(subject, false, direction).pdf * sin(angles.y);
    }
    probabilities[bin.y * bins.x + bin.x] = sum * step.x * step.y;
}
