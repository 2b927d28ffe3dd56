// Traces photons from small emitters by way of mirrors and clear glass. host/render/photon_mapper.cpp runs these.
//
// Only a few of a light's rays may end where the camera looks. So `markView` notes where its paths go, trial photons
// report how much of that they light, and the host divides the rays into beams and favours those that matter.

import isograd;
import engine.caustics.emission;
import engine.caustics.photon_map;
import engine.dispatch.loop_limit;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import engine.transport.path;
import engine.transport.vertex;

/// A square of the numbers that aim a photon, for a run of pairs of an emitter and a caster.
struct Beam
{
    /// The probability of all earlier beams, and its own, in units of 2^-32.
    uint before;
    uint probability;
    uint firstPair;
    uint pairCount;
    float2 low;
    float size;
}

/// What a trial photon tells.
struct Trial
{
    uint beam;
    float power;
    float importance;
    /// It has lit one of the finest marks.
    uint isInView;
}

StructuredBuffer<Beam> beams;
StructuredBuffer<Caster> casters;
/// Indices of emitters.
StructuredBuffer<uint> sources;
/// How much of the camera's paths each cell holds, by a hash of its place and with no check.
RWStructuredBuffer<uint> viewMarks;
RWStructuredBuffer<Trial> trials;

static const uint kViewMarks = 1 << 18;
/// The finest marks are about a 16th of the picture high. The coarser, each 4 times the last, lead trials to those.
static const int kMarkLevels = 6;
static const uint kMarkedBounces = 8;

/// Only every so many photons go into the coarse cells of a surface, as they would wait for each other there.
static const uint kCoarsePeriod = 8;

/// Returns the cell's area.
float markOf(float3 p, int level, View view, PixelSpread spread, out uint slot)
{
    let size = exp2(floor(log2(spread.widthAt(p) * max(view.size.y / 16.0, 1) + 1e-20)) + 2 * level);
    let cell = asuint(int3(floor((p - spread.eye) / size + 0.382)));
    slot = hash(cell.x + hash(cell.y + hash(cell.z + hash(asuint(size) + level)))) % kViewMarks;
    return size * size;
}

bool receivesPhotons(Interaction site)
{
    return site.isInMedium() || scattersWidely(site.appearance());
}

struct Marker : IPathObserver
{
    View view;
    PixelSpread spread;

    override bool hasFootprints()
    {
        return false;
    }

    override bool samplesLights()
    {
        return false;
    }

    [mutating]
    override bool onVertex(Path path, Interaction site, Vertex vertex)
    {
        let weight = uint(min(largest(path.throughput) * path.etaScale, 4) * 256);
        [loop]
        for (int level = 0; level < (receivesPhotons(site) ? kMarkLevels : 0); ++level)
        {
            uint slot;
            markOf(site.face.position, level, view, spread, slot);
            InterlockedAdd(viewMarks[slot], weight);
        }
        return true;
    }
}

/// Has a thread for each of some camera paths.
[shader("compute")]
[numthreads(64, 1, 1)]
void markView(uint3 thread: SV_DispatchThreadID, uniform View view, uniform uint maxBounces)
{
    let middle = 0.5 * float2(view.size);
    let ray = cameraRay(Fixed.at(0), view, middle, float2(0));
    let next = cameraRay(Fixed.at(0), view, middle + float2(0, 1), float2(0));
    let spread = PixelSpread(ray.origin, distance(ray.origin, next.origin), distance(ray.direction, next.direction));
    var marker = Marker(view, spread);
    if (thread.x == 0)
        pixelSpread[0] = spread;

    let sampler = Sampler.create(~view.seed, uint2(0), thread.x);
    let point = sampler.draw(0).xy * float2(view.size);
    let setting = PathSetting(sampler, min(maxBounces, kMarkedBounces), Eye.at(view, point));
    var path = Path.along(cameraRay(Fixed.at(0), view, point, float2(0)), setting.eye.medium);
    while (path.advance(marker, setting, path.ray))
    {
    }
    reportCutLoops();
}

struct Shot
{
    View view;
    uint maxBounces;
    /// There are 2^countBits photons.
    uint countBits;
    uint seed;
    uint beamCount;
    uint casterCount;
}

/// Leaves a photon's power wherever it is scattered widely after a specular bounce; or reports it, if there is no map.
struct Depositor : IPathObserver
{
    PhotonMap map;
    View view;
    int caster;
    /// The path's own throughput starts at 1, for Russian roulette.
    float3 power;
    uint seed;
    Trial trial;

    override bool hasFootprints()
    {
        return false;
    }

    override bool samplesLights()
    {
        return false;
    }

    [mutating]
    override bool onVertex(Path path, Interaction site, Vertex vertex)
    {
        // Another caster has photons of its own.
        if (path.bounce == 0)
            return !site.isInMedium() && site.solids.owner == caster && vertex.bsdfSample.pdf == 0;
        if (!receivesPhotons(site))
            return true;
        // Power, unlike radiance, keeps its value in glass.
        var arriving = max(power * path.throughput * path.etaScale, 0);
        // The flight that finds these photons has the scattering in its own weight.
        if (site.isInMedium())
            arriving /= max(mediumIn(Fixed.at(0), site.solids.owner).scattering, 1e-30);
        if (map.cellCount == 0)
        {
            report(site.face.position, dot(arriving, float3(1)));
            return vertex.bsdfSample.pdf == 0;
        }
        seed = hash(seed);
        let period = site.isInMedium() ? 1 : kCoarsePeriod;
        [loop]
        for (uint isCoarse = 0; isCoarse < (seed % period == 0 ? 2 : 1); ++isCoarse)
        {
            map.add(site, isCoarse == 0, path.ray.direction, arriving * (isCoarse != 0 ? period : 1), path.bounce,
                    hash(seed + isCoarse));
        }
        return vertex.bsdfSample.pdf == 0;
    }

    [mutating]
    void report(float3 p, float arriving)
    {
        trial.power += arriving;
        [loop]
        for (int level = 0; level < kMarkLevels; ++level)
        {
            uint slot;
            let area = markOf(p, level, view, pixelSpread[0], slot);
            trial.importance += arriving / area * viewMarks[slot];
            trial.isInView |= level == 0 && viewMarks[slot] != 0 ? 1 : 0;
        }
    }
}

uint findBeam(uint place, uint count)
{
    var low = 0u;
    while (count > 1)
    {
        let half = count / 2;
        low += beams[low + half].before <= place ? half : 0;
        count -= half;
    }
    return low;
}

/// Has a thread for each photon. Neighbours are of one beam, and their Sobol points cover it evenly.
[shader("compute")]
[numthreads(64, 1, 1)]
void shoot(uint3 thread: SV_DispatchThreadID, uniform Shot shot, uniform PhotonMap map)
{
    let index = findBeam(thread.x << (32 - shot.countBits) | hash(shot.seed) >> shot.countBits, shot.beamCount);
    let beam = beams[index];
    let sampler = Sampler.create(shot.seed, uint2(index, 0), thread.x);
    let u = sampler.draw(0);
    let pair = beam.firstPair + min(uint(u.z * beam.pairCount), beam.pairCount - 1);
    var caster = casters[pair % shot.casterCount];
    if (caster.isEndless != 0)
    {
        caster.radius = max(caster.radius, distance(caster.center, pixelSpread[0].eye));
        caster.reach += 30 * caster.radius;
        caster.center = pixelSpread[0].eye;
    }
    let emission =
        emitTowards(caster, sources[pair / shot.casterCount], beam.low + beam.size * u.xy, sampler.draw(1).xy);
    let share = beam.pairCount * square(beam.size) * float(1 << (32 - shot.countBits)) / beam.probability;

    var depositor = Depositor(map, shot.view, caster.object, emission.power * share, hash(shot.seed + hash(thread.x)),
                              Trial(index, 0, 0, 0));
    // One loop finds the media of the eye and of the light, so that the switch over shapes is compiled once.
    var setting = PathSetting(sampler, min(shot.maxBounces, kMostPhotonBounces + 1), Eye(shot.view, kNoObject));
    var medium = kNoObject;
    [loop]
    for (int i = 0; i < 2; ++i)
    {
        setting.eye.medium = medium;
        medium = mediumAt(i == 0 ? setting.eye.position() : emission.ray.origin);
    }
    var path = Path.along(emission.ray, medium);
    for (var goesOn = any(emission.power > 0) && isFinite(emission.power); goesOn;)
        goesOn = path.advance(depositor, setting, path.ray);
    if (map.cellCount == 0)
        trials[thread.x] = depositor.trial;
    reportCutLoops();
}
