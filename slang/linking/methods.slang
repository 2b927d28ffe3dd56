// What fills each hole, given a value. host/codegen/templates.cpp writes a function for each type and hole that calls
// one of these. Names end in an underscore, so that they meet none of a user's.

__exported import isograd;
__exported import engine.scene.loading;
__exported import engine.scene.nested;
__exported import linking.stand_ins;
import engine.scene.parameters;

/// What kernels/distances.slang tells a shader, when the two are compiled together. host/linking sets it.
[vk::constant_id(15)] const bool kIsAskedForDistances_ = false;

export bool isAskedForDistances()
{
    return kIsAskedForDistances_;
}

/// The switches that the linker writes read records with this.
[noinline]
float4 quadAt_(uint index)
{
    return parameters[index];
}

/// Keeps Slang from dropping a function, and from knowing its arguments.
RWStructuredBuffer<float4> unknown_;

[Differentiable]
float distance_<T : ISDF>(T shape, float3 p)
{
    return shape.dist(p);
}

float3 gradient_<T : ISDF>(T shape, float3 p)
{
    return reverseGradient(shape, p);
}

int exactness_<T : ISDF>(T shape)
{
    return int(shape.exactness());
}

float2x4 bounds_<T : ISDF>(T shape)
{
    let box = shape.bounds();
    if (!box.hasValue)
        return float2x4(0);
    return float2x4(float4(box.value.low, 1), float4(box.value.high, 0));
}

float2 intersect_<T : ISDF>(T shape, float3 origin, float3 direction)
{
    let hit = shape.intersect(DRay(origin, direction));
    if (!hit.hasValue)
        return float2(0);
    return float2(hit.value, 1);
}

float2x4 sightline_<T : ISDF>(T shape, float2 screen)
{
    let ray = shape.sightline(screen);
    if (!ray.hasValue)
        return float2x4(0);
    return float2x4(float4(ray.value.origin, 1), float4(ray.value.direction, 0));
}

float4 coordinates_<T : ISDF>(T shape, float3 p)
{
    let found = shape.coordinates(p);
    return float4(found.uv, found.exist ? 1 : 0, found.period);
}

[Differentiable]
float2 uv_<T : ISDF>(T shape, float3 p)
{
    return shape.coordinates(p).uv;
}

float2 uvChange_<T : ISDF>(T shape, float3 p, float3 dp)
{
    return fwd_diff(coordinatesAt<T>)(shape, diffPair(p, dp)).d;
}

/// A figure as a shape without end along z, so that the holes of shapes serve it.
struct Column_<P : IProfile> : ISDF
{
    P profile;

    [Differentiable]
    float dist(float3 p)
    {
        return profile.dist(p.xy);
    }

    override Exactness exactness()
    {
        return profile.exactness();
    }
}

[Differentiable]
Column_<P> column_<P : IProfile>(P profile)
{
    return { profile };
}

[Differentiable]
float3 evaluate_<T : ITexture>(T texture, float3x3 point, no_diff float4x3 footprint)
{
    let wide = Footprint(footprint[0], footprint[1], footprint[2].xy, footprint[3].xy);
    return texture.evaluate(TexturePoint(point[0], point[1], point[2].xy, point[2].z != 0, wide));
}

[Differentiable]
float2x4 sampleLight_<L : ILight>(L light, float3 receiver, no_diff float2 u)
{
    let sample = light.sample(receiver, u);
    return float2x4(float4(sample.direction, sample.distance), float4(sample.weight, sample.pdf));
}

[Differentiable]
float4 along_<L : ILight>(L light, float3 direction)
{
    let seen = light.along(direction);
    return float4(seen.radiance, seen.pdf);
}

[Differentiable]
float3 radiance_<E : IEnvironment>(E sky, float3 direction)
{
    return sky.radiance(direction);
}

bool isSampled_<E : IEnvironment>(E sky)
{
    return sky.isSampled();
}

float3 sampleSky_<E : IEnvironment>(E sky, float2 u)
{
    return sky.sample(u);
}

float pdf_<E : IEnvironment>(E sky, float3 direction)
{
    return sky.pdf(direction);
}

float3 blurred_<E : IEnvironment>(E sky, float3 direction, float angle)
{
    return sky.blurred(direction, angle);
}

[Differentiable]
float2x3 ray_<C : ICamera>(C camera, float2 film, no_diff float2 lens)
{
    let ray = camera.generateRay(film, lens);
    return float2x3(ray.origin, ray.direction);
}

float2x3 rayChange_<C : ICamera>(C camera, float2 film, float2 change, float2 lens)
{
    if (let own = camera.rayChange(film, change, lens))
        return float2x3(own.origin, own.direction);
    return fwd_diff(ray_<C>)(diffPair(camera, C.dzero()), diffPair(film, change), lens).d;
}
