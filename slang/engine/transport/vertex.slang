// The shading of one vertex of a path. Rendering runs it as it is, and fitting differentiates it.

import isograd;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.interfaces;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.light_sampling;
import scene_features;
import scene_types;

struct AskAppearance : IFixedMaterialQuery<Appearance>
{
    TexturePoint at;
    float outsideIor;

    Appearance ask<M : IMaterial>(M material)
    {
        return material.bsdfAgainst(at, outsideIor).appearance();
    }
}

/// Whether a surface has any lobe that is not specular.
bool scattersWidely(Appearance appearance)
{
    return appearance.roughness > 0 || any(appearance.diffuse > 0);
}

/// Where a path scatters: on a surface, or in a medium.
struct Interaction : IDifferentiable
{
    /// The object that was hit and the point of its surface; `kNoObject` in a medium.
    no_diff int object;
    Surface surface;
    no_diff MediumInterface solids;
    /// The same point as a face of `solids.owner`. In a medium, it has a position and no normal.
    Surface face;

    [Differentiable]
    static Interaction inMedium(float3 position, int medium)
    {
        let nowhere = TexturePoint(float3(0), float3(0), float2(0), false, Footprint());
        let point = Surface(position, float3(0), nowhere, 0, 1, 0, float3(0));
        return { kNoObject, point, MediumInterface(medium, medium, medium, 0), point };
    }

    static Interaction atHit(Hit hit, DRay ray, int medium, Eye eye, Optional<float3> gradient = none)
    {
        let surface = surfaceAt(hit.object, hit.face, ray, hit.t, gradient);
        let solids = interfaceAt(hit.object, surface, ray.direction, medium, eye);
        return onSurface(hit.object, surface, solids, ray.direction);
    }

    static Interaction onSurface(int object, Surface surface, MediumInterface solids, float3 incoming)
    {
        var face = surface;
        if (followsMedia())
        {
            if (solids.owner != object)
                face = asFaceOf(solids.owner, surface, incoming);
            face.rayOffset = max(surface.rayOffset, solids.gap);
        }
        return { object, surface, solids, face };
    }

    bool isInMedium()
    {
        return followsVolumes() && object == kNoObject;
    }

    [Differentiable]
    DRay spawn(float3 direction)
    {
        return face.spawn(direction);
    }

    /// Of a surface.
    Appearance appearance()
    {
        let owner = solids.owner;
        return withFixedMaterial<Appearance>(objects[owner].materialType, Fixed.at(objects[owner].materialQuad),
                                             AskAppearance(face.at, mediumIn(Fixed.at(0), solids.outside).ior));
    }

    /// Whether a ray that leaves in this direction has passed through the face.
    bool isCrossedBy(float3 direction, float3 incoming)
    {
        return dot(direction, face.normal) * dot(incoming, face.normal) > 0;
    }

    int mediumTowards(float3 direction, float3 incoming, int medium)
    {
        return !followsMedia() ? kNoObject : isCrossedBy(direction, incoming) ? solids.beyond : medium;
    }
}

/// Light that has come to a vertex by way of mirrors and clear glass.
struct Photon
{
    /// Where it came from.
    float3 direction = float3(0, 1, 0);
    /// Power for each unit of the surface's area. In a medium: for each unit of area across its way.
    float3 density = float3(0);
}

/// The two rays that leave a vertex, and what each multiplies the light it finds by.
struct Vertex : IDifferentiable
{
    /// For next-event estimation. The weight includes the BSDF, the cosine and the MIS weight.
    EmitterSample emitterSample;
    /// Continues the path; `wi` is in the world here.
    BsdfSample bsdfSample;
    /// What multiplies a photon's density: the BSDF without its cosine, or the phase function.
    no_diff float3 photonResponse;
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

    /// For the flight that leads to the vertex. No path has as many bounces as would reach these dimensions.
    static float2 drawFlight(Sampler sampler, uint bounce)
    {
        return sampler.draw(0x10000 + bounce).xy;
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
    float outsideIor;
    Frame frame;
    float3 wo;
    EmitterSample emitterSample;
    no_diff float3 u;
    no_diff float3 toPhoton;
    no_diff bool detachesSampling;

    [Differentiable]
    Vertex ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdfAgainst(at, outsideIor);

        var light = emitterSample.light;
        if (hasEmitters())
        {
            let wi = frame.toLocal(light.direction);
            // The density can then use what the value has computed.
            let value = bsdf.eval(wo, wi);
            let misWeight = light.pdf > 0 ? no_diff powerHeuristic(light.pdf, no_diff bsdf.pdf(wo, wi)) : 1;
            light.weight = light.weight * value * misWeight;
        }

        var photonResponse = float3(0);
        if (kHasCaustics && !detachesSampling)
        {
            let wi = detach(frame.toLocal(toPhoton));
            photonResponse = detach(no_diff bsdf.eval(wo, wi)) / max(abs(wi.z), 1e-6);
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
                 BsdfSample(direction, weight, sampled.pdf, sampled.eta), detach(photonResponse) };
    }
}

[Differentiable]
Vertex scatterInMedium(Medium medium, float3 incoming, EmitterSample emitterSample, no_diff float2 u,
                       no_diff float3 toPhoton)
{
    var light = emitterSample.light;
    let towardsLight = medium.phase(dot(incoming, light.direction));
    let misWeight = light.pdf > 0 ? no_diff powerHeuristic(light.pdf, detach(towardsLight)) : 1;
    light.weight = light.weight * (towardsLight * misWeight);
    let direction = no_diff medium.samplePhase(detach(incoming), u);
    let phase = medium.phase(dot(incoming, direction));
    return { EmitterSample(light, emitterSample.lightObject),
             BsdfSample(direction, float3(phase / detach(phase)), detach(phase), 1),
             float3(detach(medium.phase(dot(incoming, toPhoton)))) };
}

/// With `detachesSampling`, a sampled direction and its pdf stay fixed in the world
/// as parameters change, and only the BSDF's value has a derivative. The values are the same, but only then do the MIS
/// weights add up to 1 in a derivative too. A specular direction always moves.
[Differentiable]
Vertex shadeVertex<S : IParameters>(S source, Interaction site, float3 incoming, VertexSample u,
                                    no_diff float3 toPhoton, bool detachesSampling)
{
    var emitterSample = EmitterSample(LightSample(site.face.normal, kInfinity, float3(0), 0), kNoObject);
    if (hasEmitters())
        emitterSample = sampleEmitter(source, site.face.position, u.emitter);
    let outside = mediumIn(source, site.solids.outside);
    if (site.isInMedium())
        return scatterInMedium(outside, incoming, emitterSample, u.bsdf.xy, toPhoton);
    let owner = site.solids.owner;
    let frame = Frame.around(site.face.normal);
    let query = Scatter(site.face.at, outside.ior, frame, frame.toLocal(-incoming), emitterSample, u.bsdf, toPhoton,
                        detachesSampling);
    return withMaterial<Vertex>(objects[owner].materialType, source.record(objects[owner].materialQuad), query);
}
