// The shading of one vertex of a path. Rendering runs it as it is, and fitting differentiates it.

import isograd;
import engine.scene.loading;
import engine.scene.tables;
import engine.transport.light_sampling;
import scene_types;

/// The two rays that leave a vertex, and what each multiplies the light it finds by.
struct Vertex : IDifferentiable
{
    /// Towards an emitter. The weight includes the BSDF and the share that importance sampling gives this ray.
    EmitterSample aimed;
    /// On along the path; `wi` is in the world here.
    BsdfSample onward;
}

/// The random numbers of one vertex.
struct VertexSample
{
    float3 emitter;
    float3 bsdf;

    /// Dimensions 0 and 1 belong to the camera.
    static VertexSample draw(Sampler sampler, uint bounce)
    {
        return { sampler.draw(2 + 2 * bounce), sampler.draw(3 + 2 * bounce) };
    }

    /// One more number, which needs no stratification.
    float roulette()
    {
        return (hash(asuint(bsdf.x) ^ hash(asuint(bsdf.y))) >> 8) / 16777216.0;
    }
}

struct Scatter : IMaterialQuery<Vertex>
{
    TexturePoint at;
    Frame frame;
    float3 wo;
    EmitterSample aimed;
    no_diff float3 u;
    no_diff bool pinsDirections;

    [Differentiable]
    Vertex ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdf(at);

        var light = aimed.light;
        if (hasEmitters())
        {
            let wi = frame.toLocal(light.direction);
            let share = light.pdf > 0 ? no_diff powerHeuristic(light.pdf, no_diff bsdf.pdf(wo, wi)) : 1;
            light.weight = light.weight * bsdf.eval(wo, wi) * share;
        }

        let sampled = bsdf.sample(wo, u);
        var direction = frame.toWorld(sampled.wi);
        var weight = sampled.weight;
        if (pinsDirections && sampled.pdf > 0)
        {
            direction = detach(direction);
            weight = bsdf.eval(wo, frame.toLocal(direction)) / sampled.pdf;
        }
        return { EmitterSample(light, aimed.lamp), BsdfSample(direction, weight, sampled.pdf, sampled.eta) };
    }
}

/// With `pinsDirections`, a random direction stays fixed in the world as parameters change, and its weight changes in
/// its place. The values are the same, but only then do the two rays' shares add up in a derivative too.
[Differentiable]
Vertex shadeVertex<S : IParameters>(S source, int object, float3 position, float3 normal, TexturePoint at,
                                    float3 incoming, VertexSample u, bool pinsDirections)
{
    var aimed = EmitterSample(LightSample(normal, kInfinity, float3(0), 0), kNoObject);
    if (hasEmitters())
        aimed = sampleEmitter(source, position, u.emitter);
    let frame = Frame.around(normal);
    let query = Scatter(at, frame, frame.toLocal(-incoming), aimed, u.bsdf, pinsDirections);
    return withMaterial<Vertex>(objects[object].materialType, source.record(objects[object].materialQuad), query);
}
