// Types that show the tests what the renderer does.

import isograd;

/// The lengths of the footprint in texture coordinates, along x and y, and in space along x.
struct FootprintSize : ITexture
{
    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return no_diff float3(length(at.footprint.duvdx), length(at.footprint.duvdy), length(at.footprint.dpdx));
    }
}

/// 1, but NaN or infinite on stripes that are much finer than a pixel and cover a quarter of a surface.
struct Spoiled : ITexture
{
    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let phase = frac(1000 * at.position.x);
        return no_diff float3(asfloat(phase < 0.125 ? 0x7fc00000 : phase < 0.25 ? 0x7f800000 : 0x3f800000));
    }
}

/// A ball as people write one for a single shader: with a constructor, and a field that has no derivative.
struct OwnBall : ISDF
{
    no_diff float radius;

    __init(float radius)
    {
        this.radius = radius;
    }

    [Differentiable]
    float dist(float3 p)
    {
        return length(p) - radius;
    }
}

/// A smooth union that visits every part.
struct WholeUnionOf<P : IParts> : ISDF
{
    P parts;
    float radius = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        return joinParts(parts, p, radius, Joint.Smooth, Combination.Union);
    }
}

/// A material with no texture that reads the footprint itself.
[NoMirror]
struct WhiteIfFiltered : IMaterial
{
    typealias Bsdf = DiffuseBsdf;

    [Differentiable]
    DiffuseBsdf bsdf(TexturePoint at)
    {
        return { float3(any(at.footprint.dpdx != 0) ? 1 : 0) };
    }
}
