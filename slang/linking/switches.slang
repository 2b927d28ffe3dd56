// The module `scene_types` of a template; engine/scene/loading.slang lists what that has. A hole whose name starts with
// "ask" keeps its body, of which the linker makes a copy for each type.

import isograd;
import engine.scene.loading;
import linking.derivatives;
import linking.holes;
import linking.stand_ins;
__exported import library_loaders;

Whereabouts recordOf<S : IParameters>(uint type, S source)
{
    return { uint2(type, source.place().x / 4), source.place() };
}

[noinline]
R linked_askShape<R, Q : IShapeQuery<R>>(uint whose, uint2 at, Q query)
{
    return query.ask(LinkedShape_<kSelf, false>(Whereabouts(uint2(0), uint3(0))));
}

[noinline]
R linked_askFixedMaterial<R, Q : IFixedMaterialQuery<R>>(uint whose, uint2 at, Q query)
{
    return withFixedLibraryMaterial<R>(linked_material(kSelf), OwnWords_(), query);
}

[noinline]
R linked_askMaterial<R : IDifferentiable, Q : IMaterialQuery<R>>(uint whose, uint2 at, Q query)
{
    return withLibraryMaterial<R>(linked_material(kSelf), OwnWords_(), query);
}

[noinline]
Q.Differential linked_askMaterialBackward<R : IDifferentiable, Q : IMaterialQuery<R>>(uint whose, uint2 at, uint3 place,
                                                                                      Q query, R.Differential incoming)
{
    var pair = diffPair(query, Q.dzero());
    bwd_diff(withLibraryMaterial<R, Q, TrackedWords_>)(linked_material(kSelf), TrackedWords_(place), pair, incoming);
    return pair.d;
}

[BackwardDerivative(askMaterialBackward)]
R askMaterial<R : IDifferentiable, Q : IMaterialQuery<R>>(Whereabouts of, Q query)
{
    return linked_askMaterial<R>(kMaterials, of.at, query);
}

void askMaterialBackward<R : IDifferentiable, Q : IMaterialQuery<R>>(Whereabouts of, inout DifferentialPair<Q> query,
                                                                     R.Differential incoming)
{
    query = diffPair(query.p, linked_askMaterialBackward<R>(kMaterials, of.at, of.place, query.p, incoming));
}

[noinline]
Medium linked_askMedium(uint whose, uint2 at)
{
    return libraryMedium(linked_material(kSelf), OwnWords_());
}

/// The linker's switches return something.
[noinline]
float linked_askMediumBackward(uint whose, uint2 at, uint3 place, Medium.Differential incoming)
{
    bwd_diff(libraryMedium<TrackedWords_>)(linked_material(kSelf), TrackedWords_(place), incoming);
    return 0;
}

[BackwardDerivative(askMediumBackward)]
Medium askMedium(Whereabouts of)
{
    return linked_askMedium(kMaterials, of.at);
}

void askMediumBackward(Whereabouts of, Medium.Differential incoming)
{
    linked_askMediumBackward(kMaterials, of.at, of.place, incoming);
}

R withShape<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askShape<R>(kShapes, recordOf(type, source).at, query);
}

R withField<R, Q : IShapeQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askShape<R>(kFields, recordOf(type, source).at, query);
}

R withFixedMaterial<R, Q : IFixedMaterialQuery<R>, S : IParameters>(uint type, S source, Q query)
{
    return linked_askFixedMaterial<R>(kMaterials, recordOf(type, source).at, query);
}

float partDistance<S : IParameters>(uint type, S source, float3 p)
{
    return linkedDistance<kParts, true>(recordOf(type, source), p);
}

// Reverse mode meets these only with a source that is `Tracked`.

[Differentiable]
R withMovingField<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(uint type, no_diff S source, Q query)
{
    return query.ask(no_diff LinkedShape_<kFields, true>(recordOf(type, source)));
}

[Differentiable]
R withMaterial<R : IDifferentiable, Q : IMaterialQuery<R>, S : IParameters>(uint type, no_diff S source, Q query)
{
    return askMaterial<R>(recordOf(type, source), query);
}

[Differentiable]
float shapeDistance<S : IParameters>(uint type, no_diff S source, float3 p)
{
    return linkedDistance<kShapes, true>(recordOf(type, source), p);
}

[Differentiable]
float fieldDistance<S : IParameters>(uint type, no_diff S source, float3 p)
{
    return linkedDistance<kFields, true>(recordOf(type, source), p);
}

[Differentiable]
Coordinates shapeCoordinates<S : IParameters>(uint type, no_diff S source, float3 p)
{
    return (no_diff LinkedShape_<kShapes, true>(recordOf(type, source))).coordinates(p);
}

[Differentiable]
Medium mediumOf<S : IParameters>(uint type, no_diff S source)
{
    return askMedium(recordOf(type, source));
}

[Differentiable]
float3 emissionAt<S : IParameters>(uint type, no_diff S source, TexturePoint at)
{
    return (no_diff LinkedTexture_<kEmissions, true>(recordOf(type, source))).evaluate(at);
}

[Differentiable]
LightSample sampleLight<S : IParameters>(uint type, no_diff S source, float3 receiver, no_diff float2 u)
{
    let sample = linkedLight<kLights>(recordOf(type, source), receiver, u);
    return { sample[0].xyz, sample[0].w, sample[1].xyz, detach(sample[1].w) };
}

[Differentiable]
DistantLight lightAlong<S : IParameters>(uint type, no_diff S source, float3 direction)
{
    let seen = linkedAlong<kLights>(recordOf(type, source), direction);
    return { seen.xyz, detach(seen.w) };
}

[Differentiable]
LinkedCamera_ loadCamera<S : IParameters>(no_diff S source)
{
    return no_diff LinkedCamera_(recordOf(0, source));
}

[Differentiable]
LinkedEnvironment_ loadEnvironment<S : IParameters>(no_diff S source)
{
    return no_diff LinkedEnvironment_(recordOf(0, source));
}
