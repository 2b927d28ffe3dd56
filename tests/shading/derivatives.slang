// Derivatives of materials, textures and lights by every input, in both modes and by differences.

import isograd;
import engine.scene.texels;

static const int kInputs = 16;
typealias Inputs = float[kInputs];

/// What is not differentiated.
struct Setting
{
    float3 u;
    uint variant;
}

struct Point
{
    Inputs x;
    Setting setting;
}

interface IFunction
{
    [Differentiable]
    static float3 evaluate(Inputs x, Setting setting);

    /// The probability of what `setting.u.z` chooses.
    static float chance(Inputs x, Setting setting);
}

[Differentiable]
float3 triple(Inputs x, int first)
{
    return float3(x[first], x[first + 1], x[first + 2]);
}

interface IMaterialMaker
{
    associatedtype Material : IMaterial;

    [Differentiable]
    static Material make(Constant color, ConstantScalar roughness, float ior);
}

struct MakeMetal : IMaterialMaker
{
    typealias Material = Metal<Constant, ConstantScalar>;

    [Differentiable]
    static Material make(Constant color, ConstantScalar roughness, float ior)
    {
        return { color, roughness };
    }
}

struct MakeDiffuse : IMaterialMaker
{
    typealias Material = Diffuse<Constant>;

    [Differentiable]
    static Material make(Constant color, ConstantScalar roughness, float ior)
    {
        return { color };
    }
}

struct MakeGlass : IMaterialMaker
{
    typealias Material = Glass<ConstantScalar, Constant>;

    [Differentiable]
    static Material make(Constant color, ConstantScalar roughness, float ior)
    {
        return { ior, roughness, color };
    }
}

struct MakePlastic : IMaterialMaker
{
    typealias Material = Plastic<Constant, ConstantScalar>;

    [Differentiable]
    static Material make(Constant color, ConstantScalar roughness, float ior)
    {
        return { color, roughness, ior };
    }
}

/// Inputs: colour, wo, wi, roughness, ior. Variant 0 evaluates; variant 1 samples, under a sky that tells directions apart.
struct Scattered<M : IMaterialMaker> : IFunction
{
    [Differentiable]
    static M.Material.Bsdf bsdf(Inputs x)
    {
        TexturePoint at = {};
        return M.make({ triple(x, 0) }, { x[9] }, x[10]).bsdf(at);
    }

    [Differentiable]
    static float3 evaluate(Inputs x, Setting setting)
    {
        let wo = unit(triple(x, 3));
        if (setting.variant == 0)
            return bsdf(x).eval(wo, unit(triple(x, 6)));
        let picked = bsdf(x).sample(wo, setting.u);
        return picked.weight * (2 + picked.wi);
    }

    /// u.z is at one end or the other. Bisection finds how far that end's lobe reaches.
    static float chance(Inputs x, Setting setting)
    {
        if (setting.variant == 0)
            return 1;
        var own = float3(0);
        var reach = 0.0;
        for (int i = 0; i < 22; i++)
        {
            let further = i == 0 ? 0 : reach + exp2(-float(i));
            let wi = bsdf(x).sample(unit(triple(x, 3)), float3(setting.u.xy, abs(setting.u.z - further))).wi;
            own = i == 0 ? wi : own;
            reach = all(wi == own) ? further : reach;
        }
        return reach;
    }
}

/// Inputs: position, normal, scale, two greys, size, offset, contrast. u is the footprint and whether there are coordinates.
struct Textures : IFunction
{
    [Differentiable]
    static float3 evaluate(Inputs x, Setting setting)
    {
        let u = setting.u;
        Footprint footprint = { u.xyy, u.yxx * float3(1, -1, 1), u.xy, u.yx };
        TexturePoint at = { triple(x, 0), unit(triple(x, 3)), float2(x[0], x[1]), u.z > 0.5, footprint };
        ConstantScalar a = { x[9] };
        ConstantScalar b = { x[10] };
        Checker<ConstantScalar, ConstantScalar> checker = { a, b, x[11], triple(x, 6) };
        Noise<ConstantScalar, ConstantScalar> noise = { a, b, float3(x[11], x[12], x[11]), 3, x[15], triple(x, 6) };
        ImageTexture picture = { Image(0), float2(x[11], x[12]), float2(x[13], x[14]), triple(x, 6) };
        if (setting.variant == 0)
            return checker.evaluate(at);
        return setting.variant == 1 ? noise.evaluate(at) : picture.evaluate(at);
    }

    static float chance(Inputs x, Setting setting)
    {
        return 1;
    }
}

/// Inputs: position or direction, receiver, two colours, degrees / 30.
struct Lights : IFunction
{
    [Differentiable]
    static float3 evaluate(Inputs x, Setting setting)
    {
        PointLight point = { triple(x, 0), triple(x, 6) };
        SunLight sun = { triple(x, 0), triple(x, 6), 30 * x[12] };
        GradientSky gradient = { triple(x, 6), triple(x, 9) };
        UniformSky even = { triple(x, 9) };
        ImageSky picture = { Image(0), triple(x, 6), 30 * x[12] };
        let direction = unit(triple(x, 0));
        if (setting.variant == 0)
            return gradient.radiance(direction) + even.radiance(direction) + picture.radiance(direction);
        if (setting.variant == 1)
            return sun.along(direction).radiance;
        let picked = setting.variant == 2 ? point.sample(triple(x, 3), setting.u.xy) : sun.sample(triple(x, 3), setting.u.xy);
        return picked.weight * (2 + picked.direction) + min(picked.distance, 10);
    }

    static float chance(Inputs x, Setting setting)
    {
        return 1;
    }
}

[Differentiable]
float mixed<F : IFunction>(Inputs x, Setting setting)
{
    return dot(F.evaluate(x, setting), float3(0.5, 0.3, 0.2));
}

StructuredBuffer<Point> points;
/// For each point and input: forward, reverse, and the differences to the left and to the right.
RWStructuredBuffer<float4> slopes;

void differentiate<F : IFunction>(uint2 id, float step)
{
    let point = points[id.y];
    Inputs tangent = {};
    var reverse = diffPair(point.x, tangent);
    bwd_diff(mixed<F>)(reverse, point.setting, 1);
    tangent[id.x] = 1;
    let forward = fwd_diff(mixed<F>)(diffPair(point.x, tangent), point.setting).d;

    float3 values;
    float3 chances;
    for (int side = 0; side < 3; side++)
    {
        var x = point.x;
        x[id.x] += (side - 1) * step;
        chances[side] = F.chance(x, point.setting);
        values[side] = chances[side] * mixed<F>(x, point.setting);
    }
    slopes[id.y * kInputs + id.x] = float4(float2(forward, reverse.d[id.x]) * chances[1], (values.yz - values.xy) / step);
}

#define ENTRY_POINT(name, function)                                                                                    \
    [shader("compute")] [numthreads(kInputs, 1, 1)]                                                                    \
    void name(uint2 id : SV_DispatchThreadID, uniform float step) { differentiate<function>(id, step); }

ENTRY_POINT(diffuse, Scattered<MakeDiffuse>)
ENTRY_POINT(metal, Scattered<MakeMetal>)
ENTRY_POINT(glass, Scattered<MakeGlass>)
ENTRY_POINT(plastic, Scattered<MakePlastic>)
ENTRY_POINT(textures, Textures)
ENTRY_POINT(lights, Lights)
