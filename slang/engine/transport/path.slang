// The path tracer: one segment at a time, so that a kernel can stop and go on anywhere.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.vertex;
import scene_features;

/// In pixels. It does not shrink with the number of samples, so that a sample never depends on the total.
static const float kPathFootprint = 0.125;

/// Samples average a computed texture by themselves. Only images gain from a footprint, by reading smaller levels.
static const bool kPathsHaveFootprints = kHasImageTextures && kFiltering != Filtering.None;

/// Russian roulette spares this many bounces, which carry most of the light.
static const uint kCertainBounces = 3;

/// The ray that tests whether a vertex sees the emitter that it aimed at.
Hit traceAimed(DRay ray, EmitterSample aimed)
{
    return trace(ray, aimed.lamp == kNoObject ? aimed.light.distance : kInfinity, aimed.light.distance);
}

/// The light that arrives along that ray, for each unit of the sample's weight. `lamp` is the sample's.
float3 aimedLight(DRay ray, int lamp, Hit hit)
{
    if (hit.object != lamp)
        return float3(0);
    if (!kHasLamps || lamp == kNoObject)
        return float3(1);
    var surface = surfaceAt(hit.object, ray, hit.t);
    // The ray came from outside the lamp's box. Saying so spares a plain lamp its normal.
    surface.normal = -ray.direction;
    return emitted(Fixed.at(0), hit.object, surface, ray.direction);
}

struct Path
{
    DRay ray;
    /// The density with which the ray was picked; 0 after the camera, a mirror or clear glass.
    float pdf;
    float3 throughput;
    /// Undoes the change of radiance inside glass, which should not sway the roulette.
    float etaSquared;
    float3 radiance;
    /// Scattering events so far.
    uint bounce;
    RayDifferentials differentials;

    static Path along(DRay ray)
    {
        return { ray, 0, float3(1), 1, float3(0), 0, RayDifferentials() };
    }

    static Path start(View view, uint2 pixel, Sampler sampler)
    {
        let point = float2(pixel) + sampler.draw(0).xy;
        let lens = sampleDisc(sampler.draw(1).xy);
        var path = along(cameraRay(Fixed.at(0), view, point, lens));
        if (kPathsHaveFootprints)
            path.differentials = cameraDifferentials(view, point, lens, kPathFootprint);
        return path;
    }

    /// Traces the ray and scatters it. Returns false when the path has ended. A lamp that it hits is weighed as though
    /// `sharedAs` had hit it, which is the ray itself unless this path stands in for another.
    [mutating]
    bool advance(Sampler sampler, uint maxBounces, DRay sharedAs)
    {
        // Without lamps, the last ray asks only whether it reaches the sky.
        let hit = trace(ray, kInfinity, !kHasLamps && bounce == maxBounces ? kInfinity : 0);
        if (!hit.exists())
        {
            radiance += throughput * escapedLight(ray.direction, pdf);
            return false;
        }
        var surface = surfaceAt(hit.object, ray, hit.t);
        if (kPathsHaveFootprints)
            surface.at.footprint = footprintAt(hit.object, surface, ray, differentials);
        if (kHasLamps && objects[hit.object].emissionQuad != 0)
        {
            radiance += throughput * emitted(Fixed.at(0), hit.object, surface, ray.direction) *
                        lampShare(hit.object, sharedAs, pdf);
        }
        if (bounce == maxBounces)
            return false;
        return scatter(hit.object, surface, VertexSample.draw(sampler, bounce));
    }

    [mutating]
    bool scatter(int object, Surface surface, VertexSample u)
    {
        let vertex = shadeVertex(Fixed.at(0), object, surface.position, surface.normal, surface.at, ray.direction, u,
                                 false);
        let aimedRay = surface.spawn(vertex.aimed.light.direction);
        let aimedWeight = throughput * vertex.aimed.light.weight;

        if (kPathsHaveFootprints)
        {
            if (vertex.onward.pdf == 0)
                differentials = bendDifferentials(object, surface, ray, differentials, vertex.onward.eta);
            else
                differentials = RayDifferentials();
        }
        ray = surface.spawn(vertex.onward.wi);
        pdf = vertex.onward.pdf;
        throughput *= vertex.onward.weight;
        etaSquared *= square(vertex.onward.eta);
        let goesOn = survives(u.roulette());

        if (hasEmitters() && any(aimedWeight != 0))
            radiance += aimedWeight * aimedLight(aimedRay, vertex.aimed.lamp, traceAimed(aimedRay, vertex.aimed));
        return goesOn;
    }

    /// Counts a bounce, and plays Russian roulette.
    [mutating]
    bool survives(float u)
    {
        // A weight that is no number spoils the sample, where it will be noticed.
        if (!isFinite(throughput) || (any(throughput != 0) && !isFinite(ray.direction)))
        {
            radiance = float3(asfloat(0x7fc00000));
            return false;
        }
        let strength = largest(abs(throughput)) * etaSquared;
        let chance = ++bounce > kCertainBounces ? min(strength, 1) : 1;
        throughput *= 1 / max(chance, 1e-30);
        return strength > 0 && u < chance;
    }
}
