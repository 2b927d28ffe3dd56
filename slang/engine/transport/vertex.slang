// The shading of one vertex of a path. Rendering runs it as it is, and fitting differentiates it.

import isograd;
import engine.scene.loading;
import engine.scene.tables;
import engine.transport.light_sampling;
import scene_types;

/// The two rays that leave a vertex, and what each multiplies the light it finds by.
struct Vertex : IDifferentiable
{
    /// For next-event estimation. The weight includes the BSDF, the cosine and the MIS weight.
    EmitterSample emitterSample;
    /// Continues the path; `wi` is in the world here.
    BsdfSample bsdfSample;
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

    /// One more number, for Russian roulette, which needs no stratification.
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
    EmitterSample emitterSample;
    no_diff float3 u;
    no_diff bool detachesSampling;

    [Differentiable]
    Vertex ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdf(at);

        var light = emitterSample.light;
        if (hasEmitters())
        {
            let wi = frame.toLocal(light.direction);
            let misWeight = light.pdf > 0 ? no_diff powerHeuristic(light.pdf, no_diff bsdf.pdf(wo, wi)) : 1;
            light.weight = light.weight * bsdf.eval(wo, wi) * misWeight;
        }

        let sampled = bsdf.sample(wo, u);
        var direction = frame.toWorld(sampled.wi);
        var weight = sampled.weight;
        if (detachesSampling && sampled.pdf > 0)
        {
            direction = detach(direction);
            weight = bsdf.eval(wo, frame.toLocal(direction)) / sampled.pdf;
        }
        return { EmitterSample(light, emitterSample.lightObject),
                 BsdfSample(direction, weight, sampled.pdf, sampled.eta) };
    }
}

/// With `detachesSampling`, a sampled direction and its pdf stay fixed in the world as parameters change, and only the
/// BSDF's value has a derivative. The values are the same, but only then do the MIS weights add up to 1 in a derivative
/// too. A specular direction always moves.
[Differentiable]
Vertex shadeVertex<S : IParameters>(S source, int object, float3 position, float3 normal, TexturePoint at,
                                    float3 incoming, VertexSample u, bool detachesSampling)
{
    var emitterSample = EmitterSample(LightSample(normal, kInfinity, float3(0), 0), kNoObject);
    if (hasEmitters())
        emitterSample = sampleEmitter(source, position, u.emitter);
    let frame = Frame.around(normal);
    let query = Scatter(at, frame, frame.toLocal(-incoming), emitterSample, u.bsdf, detachesSampling);
    return withMaterial<Vertex>(objects[object].materialType, source.record(objects[object].materialQuad), query);
}
