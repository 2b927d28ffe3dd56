// For each interface, a struct whose methods are holes. They have derivatives by a point of space or of the film, and
// none by a scene's numbers. Names end in an underscore, so that they meet none of a user's.

import isograd;
import engine.geometry.part_grid;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tensor_memory;
import linking.holes;

/// The numbers of the value for which a function is copied. It has no other records.
struct OwnWords_ : IParameters
{
    [Differentiable]
    [ForceInline]
    float read(uint word)
    {
        return no_diff linked_word(word);
    }

    override Tensor tensor(uint word)
    {
        return tensors[uint(linked_word(word))].untracked();
    }

    This record(uint quad)
    {
        return this;
    }
}

[ForwardDerivative(linkedDistanceForward_)]
[BackwardDerivative(linkedDistanceBackward_)]
float linkedDistance_(uint whose, uint2 at, float3 p)
{
    return linked_distance(whose, at, p);
}

DifferentialPair<float> linkedDistanceForward_(uint whose, uint2 at, DifferentialPair<float3> p)
{
    return diffPair(linked_distance(whose, at, p.p), dot(linked_gradient(whose, at, p.p), p.d));
}

void linkedDistanceBackward_(uint whose, uint2 at, inout DifferentialPair<float3> p, float incoming)
{
    p = diffPair(p.p, linked_gradient(whose, at, p.p) * incoming);
}

[ForwardDerivative(linkedUvForward_)]
[BackwardDerivative(linkedUvBackward_)]
float2 linkedUv_(uint whose, uint2 at, float3 p)
{
    return linked_coordinates(whose, at, p).xy;
}

DifferentialPair<float2> linkedUvForward_(uint whose, uint2 at, DifferentialPair<float3> p)
{
    return diffPair(linked_coordinates(whose, at, p.p).xy, linked_uvChange(whose, at, p.p, p.d));
}

void linkedUvBackward_(uint whose, uint2 at, inout DifferentialPair<float3> p, float2 incoming)
{
    let changes = float3x2(linked_uvChange(whose, at, p.p, float3(1, 0, 0)),
                           linked_uvChange(whose, at, p.p, float3(0, 1, 0)),
                           linked_uvChange(whose, at, p.p, float3(0, 0, 1)));
    p = diffPair(p.p, mul(changes, incoming));
}

struct LinkedShape_<let kWhose : uint> : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return linkedDistance_(kWhose, uint2(0), p);
    }

    override Exactness exactness()
    {
        return Exactness(linked_exactness(kWhose, uint2(0)));
    }

    override Optional<Bounds> bounds()
    {
        let box = linked_bounds(kWhose, uint2(0));
        if (box[0].w == 0)
            return none;
        return Bounds(box[0].xyz, box[1].xyz);
    }

    override Optional<float> intersect(DRay ray)
    {
        let hit = linked_intersect(kWhose, uint2(0), ray.origin, ray.direction);
        if (hit.y == 0)
            return none;
        return hit.x;
    }

    override Optional<DRay> sightline(float2 screen)
    {
        let ray = linked_sightline(kWhose, uint2(0), screen);
        if (ray[0].w == 0)
            return none;
        return DRay(ray[0].xyz, ray[1].xyz);
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        let all = no_diff linked_coordinates(kWhose, uint2(0), p);
        return { linkedUv_(kWhose, uint2(0), p), all.z != 0, all.w };
    }
}

struct LinkedProfile_<let kWhose : uint> : IProfile
{
    [Differentiable]
    float dist(float2 p)
    {
        return linkedDistance_(kWhose, uint2(0), float3(p, 0));
    }

    override Exactness exactness()
    {
        return Exactness(linked_exactness(kWhose, uint2(0)));
    }
}

struct LinkedParts_<let kWhose : uint> : IParts
{
    int size;
    uint table;

    int count()
    {
        return size;
    }

    override This near(float3 p, float reach)
    {
        let cell = partsNear(Fixed.at(0), PartTable(table, size), p, reach);
        return { cell.size, cell.quad };
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        return linkedDistance_(kWhose, uint2(parameters[table + uint(index)].xy), p);
    }
}

float3 linkedTexture_(uint whose, uint2 record, TexturePoint at)
{
    return linked_evaluate(whose, record, float4x3(at.position, at.normal, at.footprint.dpdx, at.footprint.dpdy),
                           float3x2(at.uv, at.footprint.duvdx, at.footprint.duvdy), at.hasCoordinates);
}

struct LinkedTexture_<let kWhose : uint> : ITexture
{
    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return no_diff linkedTexture_(kWhose, uint2(0), detach(at));
    }
}

struct LinkedEnvironment_ : IEnvironment
{
    uint2 at;

    [Differentiable]
    float3 radiance(float3 direction)
    {
        return no_diff linked_radiance(kEnvironment, at, direction);
    }

    override bool isSampled()
    {
        return linked_isSampled(kEnvironment, at);
    }

    override float3 sample(float2 u)
    {
        return linked_sampleSky(kEnvironment, at, u);
    }

    override float pdf(float3 direction)
    {
        return linked_pdf(kEnvironment, at, direction);
    }

    override float3 blurred(float3 direction, float angle)
    {
        return linked_blurred(kEnvironment, at, direction, angle);
    }
}

[ForwardDerivative(linkedRayForward_)]
[BackwardDerivative(linkedRayBackward_)]
float2x3 linkedRay_(uint2 at, float2 film, no_diff float2 lens)
{
    return linked_ray(kCamera, at, film, lens);
}

DifferentialPair<float2x3> linkedRayForward_(uint2 at, DifferentialPair<float2> film, float2 lens)
{
    return diffPair(linked_ray(kCamera, at, film.p, lens), linked_rayChange(kCamera, at, film.p, film.d, lens));
}

void linkedRayBackward_(uint2 at, inout DifferentialPair<float2> film, float2 lens, float2x3 incoming)
{
    let byX = linked_rayChange(kCamera, at, film.p, float2(1, 0), lens) * incoming;
    let byY = linked_rayChange(kCamera, at, film.p, float2(0, 1), lens) * incoming;
    film = diffPair(film.p, mul(float2x3(byX[0] + byX[1], byY[0] + byY[1]), float3(1)));
}

struct LinkedCamera_ : ICamera
{
    uint2 at;

    [Differentiable]
    DRay generateRay(float2 film, no_diff float2 lens)
    {
        let ray = linkedRay_(at, film, lens);
        return { ray[0], ray[1] };
    }
}
