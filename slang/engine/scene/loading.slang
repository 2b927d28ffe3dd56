// What the generated module `scene_types` is written against. For the types of one scene, it has these switches:
//
//     R withShape<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
//     R withFixedMaterial<R, Q : IFixedMaterialQuery<R>, S : IParameters>(uint type, S source, Q query)
//     R withField<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
//     MeshSurface meshSurface<S : IParameters>(uint type, S source)
//     float partDistance<S : IParameters>(uint type, S source, float3 p)
//     R withMovingField<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
//     R withMaterial<R : IDifferentiable, Q : IMaterialQuery<R>, S : IParameters>(uint type, S source, Q query)
//     float shapeDistance<S : IParameters>(uint type, S source, float3 p)
//     float fieldDistance<S : IParameters>(uint type, S source, float3 p)
//     Coordinates shapeCoordinates<S : IParameters>(uint type, S source, float3 p)
//     Medium mediumOf<S : IParameters>(uint type, S source)
//     float3 emissionAt<S : IParameters>(uint type, S source, TexturePoint at)
//     LightSample sampleLight<S : IParameters>(uint type, S source, float3 receiver, float2 u)
//     DistantLight lightAlong<S : IParameters>(uint type, S source, float3 direction)
//
// and `loadPlacement(source)`, `loadCamera(source)` and `loadEnvironment(source)`.
// slang/linking/switches.slang has the same for kernels that are linked.
// All but the first five are differentiable. Those named after fields leave out the shapes that are [MadeOfTriangles].

import isograd;
import engine.scene.mesh_memory;

/// The numbers of one record of the parameter buffer. A record starts on a quad, which is four words.
/// The source decides what a number's derivative is, so one loader serves rendering, checking and fitting.
interface IParameters
{
    /// A word, counted from the record's start. Integers are stored as floats.
    [Differentiable]
    float read(uint word);

    /// The tensor whose index is at a word. The source decides whether it is tracked.
    Tensor tensor(uint word)
    {
        return { uint2(0), uint2(0), uint4(1) };
    }

    /// The same for an image.
    Image image(uint word)
    {
        return { uint(read(word)), uint2(0) };
    }

    /// The same for a mesh.
    Triangles triangles(uint word)
    {
        return meshAt(uint(read(word)));
    }

    /// The same kind of source for the record that starts at this quad of the buffer.
    This record(uint quad);

    /// For linked kernels: the record's first word, and the row of its derivatives and the number of rows, or zeros.
    uint3 place()
    {
        return uint3(0);
    }
}

/// Work to do on a shape whose type is known only at run time.
interface IShapeQuery<R>
{
    R ask<T : ISDF>(T shape);
}

/// The same, with derivatives.
interface IMovingShapeQuery<R : IDifferentiable> : IDifferentiable
{
    [Differentiable]
    R ask<T : ISDF>(T shape);
}

/// The same for a material. Slang is much quicker where there are no derivatives to prepare.
interface IFixedMaterialQuery<R>
{
    R ask<M : IMaterial>(M material);
}

/// The same, with derivatives.
interface IMaterialQuery<R : IDifferentiable> : IDifferentiable
{
    [Differentiable]
    R ask<M : IMaterial>(M material);
}
