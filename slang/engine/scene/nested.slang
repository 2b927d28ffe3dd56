// Slang's time doubles with each level of a type such as Translate<Translate<...>>. So generated code gives every few
// levels a short name, and goes on with one of these structs, which pass on each method. See host/codegen/nesting.h.

import isograd;

interface IShapeName_
{
    associatedtype Type : ISDF;
}

struct NestedShape_<Name : IShapeName_> : ISDF
{
    Name.Type inner;

    [Differentiable]
    float dist(float3 p)
    {
        return inner.dist(p);
    }

    [ForceInline]
    override Exactness exactness()
    {
        return inner.exactness();
    }

    override Optional<Bounds> bounds()
    {
        return inner.bounds();
    }

    override Optional<float> intersect(DRay ray)
    {
        return inner.intersect(ray);
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        return inner.coordinates(p);
    }

    override Optional<DRay> sightline(float2 screen)
    {
        return inner.sightline(screen);
    }
}

interface IProfileName_
{
    associatedtype Type : IProfile;
}

struct NestedProfile_<Name : IProfileName_> : IProfile
{
    Name.Type inner;

    [Differentiable]
    float dist(float2 p)
    {
        return inner.dist(p);
    }

    [ForceInline]
    override Exactness exactness()
    {
        return inner.exactness();
    }
}

interface ITextureName_
{
    associatedtype Type : ITexture;
}

struct NestedTexture_<Name : ITextureName_> : ITexture
{
    Name.Type inner;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return inner.evaluate(at);
    }
}
