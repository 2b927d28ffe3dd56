// The module `scene_types` of a template; engine/scene/loading.slang lists what that has. A hole whose name starts with
// "ask" keeps its body, of which the linker makes a copy for each type.

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import linking.holes;
import linking.stand_ins;
__exported import library_loaders;

[noinline]
R linked_askShape<R, Q : IShapeQuery<R>>(uint whose, uint2 at, Q query)
{
    return query.ask(LinkedShape_<kSelf>());
}

[noinline]
R linked_askMovingShape<R : IDifferentiable, Q : IMovingShapeQuery<R>>(uint whose, uint2 at, Q query)
{
    return query.ask(LinkedShape_<kSelf>());
}

[noinline]
R linked_askMaterial<R : IDifferentiable, Q : IMaterialQuery<R>>(uint whose, uint2 at, Q query)
{
    return withLibraryMaterial<R>(linked_material(kSelf), OwnWords_(), query);
}

[noinline]
R linked_askFixedMaterial<R, Q : IFixedMaterialQuery<R>>(uint whose, uint2 at, Q query)
{
    return withFixedLibraryMaterial<R>(linked_material(kSelf), OwnWords_(), query);
}

[noinline]
Medium linked_askMedium(uint whose, uint2 at)
{
    return libraryMedium(linked_material(kSelf), OwnWords_());
}

/// A template's sources are all `Fixed`.
uint2 recordOf<S : IParameters>(uint type, S source)
{
    return uint2(type, (source as Fixed).value.quad);
}

R withShape<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askShape<R>(kShapes, recordOf(type, source), query);
}

R withField<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askShape<R>(kFields, recordOf(type, source), query);
}

R withFixedMaterial<R, Q : IFixedMaterialQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askFixedMaterial<R>(kMaterials, recordOf(type, source), query);
}

float partDistance<S : IParameters>(uint type, S source, float3 p)
{
    return linked_distance(kParts, recordOf(type, source), p);
}

[Differentiable]
R withMovingField<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(uint type, no_diff S source, Q query)
{
    return no_diff linked_askMovingShape<R>(kFields, recordOf(type, source), query);
}

[Differentiable]
R withMaterial<R : IDifferentiable, Q : IMaterialQuery<R>, S : IParameters>(uint type, no_diff S source, Q query)
{
    return no_diff linked_askMaterial<R>(kMaterials, recordOf(type, source), query);
}

[Differentiable]
float shapeDistance<S : IParameters>(uint type, no_diff S source, float3 p)
{
    return linkedDistance_(kShapes, recordOf(type, source), p);
}

[Differentiable]
float fieldDistance<S : IParameters>(uint type, no_diff S source, float3 p)
{
    return linkedDistance_(kFields, recordOf(type, source), p);
}

[Differentiable]
Medium mediumOf<S : IParameters>(uint type, no_diff S source)
{
    return no_diff linked_askMedium(kMaterials, recordOf(type, source));
}

[Differentiable]
float3 emissionAt<S : IParameters>(uint type, no_diff S source, TexturePoint at)
{
    return no_diff linkedTexture_(kEmissions, recordOf(type, source), detach(at));
}

[Differentiable]
LightSample sampleLight<S : IParameters>(uint type, no_diff S source, float3 receiver, no_diff float2 u)
{
    let sample = no_diff linked_sampleLight(kLights, recordOf(type, source), receiver, u);
    return { sample[0].xyz, sample[0].w, sample[1].xyz, sample[1].w };
}

[Differentiable]
DistantLight lightAlong<S : IParameters>(uint type, no_diff S source, float3 direction)
{
    let seen = no_diff linked_along(kLights, recordOf(type, source), direction);
    return { seen.xyz, seen.w };
}

[Differentiable]
LinkedCamera_ loadCamera<S : IParameters>(no_diff S source)
{
    return { recordOf(0, source) };
}

[Differentiable]
LinkedEnvironment_ loadEnvironment<S : IParameters>(no_diff S source)
{
    return { recordOf(0, source) };
}
