// For each interface, a struct whose methods are holes. Names end in an underscore, so that they meet none of a user's.

import isograd;
import engine.geometry.part_grid;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tensor_memory;
import linking.derivatives;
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

/// The same with derivatives, which its tensors and images lack.
struct TrackedWords_ : IParameters
{
    uint3 rows;

    [Differentiable]
    [ForceInline]
    float read(uint word)
    {
        return trackedWord(no_diff linked_word(word), rows + uint3(linked_wordOffset(word), 0, 0));
    }

    override Tensor tensor(uint word)
    {
        return OwnWords_().tensor(word);
    }

    This record(uint quad)
    {
        return this;
    }

    override uint3 place()
    {
        return rows;
    }
}

/// The operand in a field of the value that `source` reads.
Whereabouts operandOf_<let kWhose : uint, S : IParameters>(S source)
{
    return { uint2(0), source.place() + uint3(linked_operandOffset(kWhose), 0, 0) };
}

struct LinkedShape_<let kWhose : uint, let kIsTracked : bool> : ISDF
{
    no_diff Whereabouts of;

    [Differentiable]
    float dist(float3 p)
    {
        return linkedDistance<kWhose, kIsTracked>(of, p);
    }

    override Exactness exactness()
    {
        return Exactness(linked_exactness(kWhose, of.at));
    }

    override Optional<Bounds> bounds()
    {
        let box = linked_bounds(kWhose, of.at);
        if (box[0].w == 0)
            return none;
        return Bounds(box[0].xyz, box[1].xyz);
    }

    override Optional<float> intersect(DRay ray)
    {
        let hit = linked_intersect(kWhose, of.at, ray.origin, ray.direction);
        if (hit.y == 0)
            return none;
        return hit.x;
    }

    override Optional<DRay> sightline(float2 screen)
    {
        let ray = linked_sightline(kWhose, of.at, screen);
        if (ray[0].w == 0)
            return none;
        return DRay(ray[0].xyz, ray[1].xyz);
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        let all = no_diff linked_coordinates(kWhose, of.at, p);
        return { linkedUv<kWhose>(of, p), all.z != 0, all.w };
    }
}

struct LinkedProfile_<let kWhose : uint, let kIsTracked : bool> : IProfile
{
    no_diff Whereabouts of;

    [Differentiable]
    float dist(float2 p)
    {
        return linkedDistance<kWhose, kIsTracked>(of, float3(p, 0));
    }

    override Exactness exactness()
    {
        return Exactness(linked_exactness(kWhose, of.at));
    }
}

struct LinkedParts_<let kWhose : uint, let kIsTracked : bool> : IParts
{
    no_diff Whereabouts of;
    int size;
    uint table;

    int count()
    {
        return size;
    }

    override This near(float3 p, float reach)
    {
        let cell = partsNear(Fixed.at(0), PartTable(table, size), p, reach);
        var parts = this;
        parts.table = cell.quad;
        parts.size = cell.size;
        return parts;
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        // A user's operator may count wrongly, and nothing else checks the buffer's bounds.
        let at = uint2(parameters[table + min(uint(index), uint(max(size - 1, 0)))].xy);
        return linkedDistance<kWhose, kIsTracked>(Whereabouts(at, uint3(4 * at.y, of.place.yz)), p);
    }
}

struct LinkedTexture_<let kWhose : uint, let kIsTracked : bool> : ITexture
{
    no_diff Whereabouts of;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let wide = at.footprint;
        return linkedColor<kWhose>(of, float3x3(at.position, at.normal, float3(at.uv, at.hasCoordinates ? 1 : 0)),
                           float4x3(wide.dpdx, wide.dpdy, float3(wide.duvdx, 0), float3(wide.duvdy, 0)));
    }
}

struct LinkedEnvironment_ : IEnvironment
{
    no_diff Whereabouts of;

    [Differentiable]
    float3 radiance(float3 direction)
    {
        return linkedRadiance<kEnvironment>(of, direction);
    }

    override bool isSampled()
    {
        return linked_isSampled(kEnvironment, of.at);
    }

    override float3 sample(float2 u)
    {
        return linked_sampleSky(kEnvironment, of.at, u);
    }

    override float pdf(float3 direction)
    {
        return linked_pdf(kEnvironment, of.at, direction);
    }

    override float3 blurred(float3 direction, float angle)
    {
        return linked_blurred(kEnvironment, of.at, direction, angle);
    }
}

struct LinkedCamera_ : ICamera
{
    no_diff Whereabouts of;

    [Differentiable]
    DRay generateRay(float2 film, no_diff float2 lens)
    {
        let ray = linkedRay<kCamera>(of, film, lens);
        return { ray[0], ray[1] };
    }
}
