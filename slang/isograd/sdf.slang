// What an author implements to make a shape.

import isograd.bounds;
import isograd.ray;

/// A shape's own texture coordinates, in units of length. Seen from outside, u runs to the right and v down.
struct Coordinates : IDifferentiable
{
    /// If they do not exist, x is the number of the material there, for a `Palette`.
    float2 uv;
    no_diff bool exist;
    /// The jump in u across a seam, or 0 if there is none.
    no_diff float period;
}

enum Exactness
{
    Unknown,
    Outside,
    Everywhere,
}

/// The lesser of two.
Exactness weaker(Exactness a, Exactness b)
{
    return int(a) < int(b) ? a : b;
}

/// A solid, given by its signed distance. Only `dist` is required.
interface ISDF : IDifferentiable
{
    /// The distance from `p` to the surface, negative inside. Any field with the right sign will do.
    [Differentiable]
    float dist(float3 p);

    /// Where `dist` is the true distance. isograd then spares itself measuring the field, and `Shell` and `Round` a search.
    [ForceInline]
    Exactness exactness()
    {
        return Exactness.Unknown;
    }

    /// A box that holds the solid. Without one, isograd finds it from `dist`.
    Optional<Bounds> bounds()
    {
        return none;
    }

    /// The least t > 0 at which the ray enters or leaves the solid, and `kInfinity` if it never does.
    /// Without this closed form, isograd marches.
    Optional<float> intersect(DRay ray)
    {
        return none;
    }

    /// Texture coordinates near the surface. Without them, textures are projected along the three axes.
    [Differentiable]
    Coordinates coordinates(float3 p)
    {
        return { float2(0), false, 0 };
    }

    /// For an endless shape, the ray of a camera that shows it well, through a point of a picture from (0, 0) at its
    /// lower left to (1, 1). The default stage looks from there.
    Optional<DRay> sightline(float2 screen)
    {
        return none;
    }
}

/// A plane figure, given by its signed distance, to extrude or revolve.
interface IProfile : IDifferentiable
{
    [Differentiable]
    float dist(float2 p);

    [ForceInline]
    Exactness exactness()
    {
        return Exactness.Unknown;
    }
}

/// Any number of shapes of any types: the `parts = [...]` of a scene.
interface IParts : IDifferentiable
{
    int count();

    [Differentiable]
    float dist(int index, float3 p);

    /// May leave out parts that are farther from `p` than the nearest by more than `reach`. The rest keep their order.
    This near(float3 p, float reach)
    {
        return this;
    }
}

#define ANCHORS_OF_sdf
#include "isograd/anchors.slangh"
