// The stepper: one segment of a path at a time, so that a kernel can stop and go on anywhere. Rendering, the tape, the
// denoiser and photons all go by it, and watch it through an observer. Each vertex takes one light sample (next-event
// estimation) and one BSDF sample, combined by MIS. docs/theory.md has the equations.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.light_sampling;
import engine.transport.shadow_ray;
import engine.transport.vertex;
import scene_features;

/// In pixels. It does not shrink with the number of samples, so that a sample never depends on the total.
static const float kPathFootprint = 0.125;

/// Samples average a computed texture by themselves. Only images gain from a footprint, by reading smaller levels.
static const bool kPathsHaveFootprints = kHasImageTextures && kFiltering != Filtering.None;

/// Russian roulette spares this many bounces, which carry most of the light. It then leaves even the darkest path this
/// chance, since its derivative need not be small.
static const uint kBouncesBeforeRoulette = 3;
static const float kLeastSurvival = 0.05;

/// What a path has met so far.
enum PathHistory
{
    /// Only mirrors and clear glass.
    Specular,
    /// Those, and then its last bounce was the first of another kind.
    OneDiffuse,
    Diffuse,
    /// A caster's specular bounce, after one that was not specular. Small emitters along its ray make a caustic.
    Caustic,
}

/// What stays the same along a path.
struct PathSetting
{
    Sampler sampler;
    uint maxBounces;
    Eye eye;
}

/// A light sample that lacks only its shadow ray.
struct Connection
{
    ShadowRay shadowRay;
    /// With the path's throughput.
    float3 weight;
    bool isIndirect;
}

/// Is told what a path does, and makes the few choices that differ by its purpose. Radiances and weights are those of
/// one segment, for a throughput of 1 at the end of its flight.
interface IPathObserver
{
    bool hasFootprints()
    {
        return kPathsHaveFootprints;
    }

    /// The footprint of a ray that leaves a vertex. `specular` holds only for such a bounce.
    [mutating]
    RayDifferentials footprintAfter(DRay ray, RayDifferentials specular, bool isSpecularBounce)
    {
        return isSpecularBounce ? specular : RayDifferentials();
    }

    bool samplesLights()
    {
        return true;
    }

    /// Whether rays that carry no light are traced all the same. A black surface's colour has a derivative.
    bool followsDarkRays()
    {
        return false;
    }

    /// Whether the path's radiance includes the emitters that its own rays find.
    bool seesEmitters()
    {
        return true;
    }

    /// What a path adds to its sum in place of this. Indirect light has been scattered widely more than once, or once
    /// after a specular bounce.
    float3 limited(float3 radiance, bool isIndirect)
    {
        return radiance;
    }

    /// The rates at which flights are sampled. Where they are 0, the ray gets through.
    float3 flightRates(Path path, Medium medium)
    {
        return medium.scattering;
    }

    /// Whether `photonAt` brings the caustics of small emitters, so that the path must not find them by itself.
    bool hasPhotons()
    {
        return false;
    }

    Photon photonAt(Path path, Interaction site, VertexSample u)
    {
        return Photon();
    }

    [mutating]
    void onFlight(Path path, Hit hit, Flight flight) {}

    /// Where a ray that stays in the scene has got to.
    [mutating]
    void onInteraction(Interaction site) {}

    [mutating]
    void onRadiance(Path path, float3 radiance) {}

    /// Before the path scatters. Returning false ends it there.
    [mutating]
    bool onVertex(Path path, Interaction site, Vertex vertex)
    {
        return true;
    }

    /// Returning true keeps the path from tracing the shadow ray. The observer then calls `Path.connect`.
    [mutating]
    bool postpones(Connection connection)
    {
        return false;
    }

    /// `radiance` multiplies the sample's weight.
    [mutating]
    void onShadowRay(ShadowRay shadowRay, LightSample light, Hit hit, float3 radiance) {}

    /// `rouletteWeight` is 1 / the probability of going on, or 0 if the path ends.
    [mutating]
    void onScatter(float3 weight, float rouletteWeight) {}
}

struct Path
{
    DRay ray;
    float3 throughput;
    /// The BSDF's density for the ray, for MIS; 0 after the camera or a specular bounce.
    float pdf;
    float3 radiance;
    /// Undoes the change of radiance inside glass, which should not sway Russian roulette.
    float etaScale;
    /// Scattering events so far.
    uint bounce;
    /// The object whose medium the ray is in, or `kNoObject` for air.
    int medium;
    PathHistory history;
    RayDifferentials differentials;

    static Path along(DRay ray, int medium)
    {
        return { ray, float3(1), 0, float3(0), 1, 0, medium, PathHistory.Specular, RayDifferentials() };
    }

    /// `footprint` is in pixels, and 0 for none.
    static Path start(PathSetting setting, uint2 pixel, float footprint = kPathsHaveFootprints ? kPathFootprint : 0)
    {
        let point = float2(pixel) + setting.sampler.draw(0).xy;
        let lens = sampleDisc(setting.sampler.draw(1).xy);
        var path = along(cameraRay(Fixed.at(0), setting.eye.view, point, lens), setting.eye.medium);
        if (footprint > 0)
            path.differentials = cameraDifferentials(setting.eye.view, point, lens, footprint);
        return path;
    }

    /// Traces the ray and scatters it. Returns false when the path has ended. An area light that it hits gets the MIS
    /// weight of `misRay`, which is the ray itself unless this path stands in for another across an edge.
    [mutating]
    bool advance<O : IPathObserver>(inout O observer, PathSetting setting, DRay misRay)
    {
        return arrive(observer, setting, misRay, trace(ray, medium, kInfinity, anyHitBefore(observer, setting)));
    }

    /// For `trace`. Without area lights, the last ray asks only whether it reaches the sky.
    float anyHitBefore<O : IPathObserver>(O observer, PathSetting setting)
    {
        return !kHasAreaLights && bounce == setting.maxBounces && !observer.followsDarkRays() ? kInfinity : 0;
    }

    /// All of `advance` that follows the tracing.
    [mutating]
    bool arrive<O : IPathObserver>(inout O observer, PathSetting setting, DRay misRay, Hit hit)
    {
        let flight = fly(observer, setting.sampler, hit.t);
        observer.onFlight(this, hit, flight);
        throughput *= flight.weight;

        let isIndirect = history >= PathHistory.Diffuse;
        let skipsSmallEmitters = observer.hasPhotons() && history == PathHistory.Caustic;
        var site = Interaction.inMedium(ray.at(flight.length), medium);
        if (!flight.scatters)
        {
            if (!hit.exists())
            {
                if (observer.seesEmitters() && !(kIsTransparent && bounce == 0))
                    gather(observer, escapedRadiance(ray.direction, pdf, skipsSmallEmitters), isIndirect);
                return false;
            }
            site = Interaction.atHit(hit, ray, medium, setting.eye);
            let owner = site.solids.owner;
            if (observer.hasFootprints() && hasWidth())
                site.face.at.footprint = footprintAt(owner, site.face, ray, differentials);
            if (kHasAreaLights && objects[owner].emissionQuad != 0 && observer.seesEmitters() &&
                !(skipsSmallEmitters && objects[owner].has(kIsSmallLight)))
            {
                // No shadow ray reaches a light behind another object's face.
                let misWeight = owner == hit.object ? areaLightMisWeight(owner, misRay, pdf) : 1;
                gather(observer, misWeight * emittedRadiance(Fixed.at(0), owner, site.face, ray.direction), isIndirect);
            }
        }
        observer.onInteraction(site);
        return bounce != setting.maxBounces && scatter(observer, site, VertexSample.draw(setting.sampler, bounce));
    }

    /// Most rays have no footprint, since a rough bounce ends it.
    bool hasWidth()
    {
        return any(differentials.dx.origin != 0 || differentials.dx.direction != 0);
    }

    Flight fly<O : IPathObserver>(O observer, Sampler sampler, float t)
    {
        if (!followsVolumes() || medium == kNoObject)
            return Flight();
        let filling = mediumIn(Fixed.at(0), medium);
        let rates = observer.flightRates(this, filling);
        if (all(filling.absorption + filling.scattering + rates == 0))
            return { false, lengthIn(medium, t), 1, float3(1) };
        return FlightSampler.of(rates, throughput)
            .sample(filling, lengthIn(medium, t), VertexSample.drawFlight(sampler, bounce));
    }

    [mutating]
    void gather<O : IPathObserver>(inout O observer, float3 arriving, bool isIndirect)
    {
        radiance += observer.limited(throughput * arriving, isIndirect);
        observer.onRadiance(this, arriving);
    }

    [mutating]
    bool scatter<O : IPathObserver>(inout O observer, Interaction site, VertexSample u)
    {
        let incoming = ray.direction;
        let photon = observer.photonAt(this, site, u);
        let vertex = shadeVertex(Fixed.at(0), site, incoming, u, photon.direction, false);
        if (observer.hasPhotons() && any(photon.density != 0))
            gather(observer, photon.density * vertex.photonResponse, history != PathHistory.Specular);
        if (!observer.onVertex(this, site, vertex))
            return false;

        let light = vertex.emitterSample.light;
        let next = vertex.bsdfSample;
        let shadowRay = ShadowRay(site.spawn(light.direction), site.mediumTowards(light.direction, incoming, medium),
                                  light.distance, vertex.emitterSample.lightObject);
        let connection = Connection(shadowRay, throughput * light.weight, history != PathHistory.Specular);
        let mayBeLit = observer.followsDarkRays() && next.pdf > 0 && !site.isCrossedBy(light.direction, incoming);

        if (observer.hasFootprints())
        {
            if (next.pdf == 0 && hasWidth() && (next.eta != 1 || !site.isCrossedBy(next.wi, incoming)))
                differentials = specularDifferentials(site.object, site.surface, ray, differentials, next.eta);
            differentials = observer.footprintAfter(site.spawn(next.wi), differentials, next.pdf == 0);
        }
        if (next.pdf > 0 || history != PathHistory.Specular)
        {
            let isCast = observer.hasPhotons() && next.pdf == 0 && objects[site.solids.owner].has(kIsCaster);
            let otherwise = connection.isIndirect ? PathHistory.Diffuse : PathHistory.OneDiffuse;
            history = isCast ? PathHistory.Caustic : otherwise;
        }
        medium = site.mediumTowards(next.wi, incoming, medium);
        ray = site.spawn(next.wi);
        pdf = next.pdf;
        throughput *= next.weight;
        etaScale *= square(next.eta);
        let goesOnInTheDark = observer.followsDarkRays() && (pdf > 0 || any(next.weight != 0));
        let rouletteWeight = playRoulette(u.roulette(), goesOnInTheDark);
        observer.onScatter(next.weight, rouletteWeight);

        if (observer.samplesLights() && hasEmitters() &&
            (any((observer.followsDarkRays() ? light.weight : connection.weight) != 0) || mayBeLit) &&
            !observer.postpones(connection))
        {
            let hit = shadowRay.trace();
            observer.onShadowRay(shadowRay, light, hit, connect(observer, connection, hit));
        }
        return rouletteWeight != 0;
    }

    /// Adds the light of a connection whose shadow ray has met `hit`, and returns `ShadowRay.radiance`.
    [mutating]
    float3 connect<O : IPathObserver>(O observer, Connection connection, Hit hit)
    {
        let arriving = connection.shadowRay.radiance(hit);
        radiance += observer.limited(connection.weight * arriving, connection.isIndirect);
        return arriving;
    }

    /// Counts a bounce. Returns the weight by which the throughput has grown, or 0 if the path ends.
    [mutating]
    float playRoulette(float u, bool goesOnInTheDark)
    {
        // A weight that is no number spoils the sample, where it will be noticed.
        if (!isFinite(throughput) || (any(throughput != 0) && !isFinite(ray.direction)))
        {
            radiance = float3(asfloat(0x7fc00000));
            return 0;
        }
        let maxThroughput = largest(abs(throughput)) * etaScale;
        let survival = ++bounce > kBouncesBeforeRoulette ? clamp(maxThroughput, kLeastSurvival, 1) : 1;
        throughput *= 1 / survival;
        return (maxThroughput > 0 || goesOnInTheDark) && u < survival ? 1 / survival : 0;
    }
}
