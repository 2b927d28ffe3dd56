// A round of samples for each pixel of a band: what kernels/path.slang and kernels/wavefront.slang have in common.

import isograd;
import engine.caustics.photon_map;
import engine.dispatch.film;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.transport.path;
import engine.transport.vertex;
import scene_features;

/// host/render/path_scheduler.h mirrors it.
struct Round
{
    uint firstSample;
    uint sampleCount;
    uint maxBounces;
    /// Whether `recentSums` moves to `oldSums` at the round's end.
    uint carries;
    /// The picture is to hold only the light that photons bring.
    uint showsOnlyPhotons;
    /// `render.clamp`.
    float clamp;
}

/// The observer of a picture's paths. It hands out photons, and counts the camera's rays that meet nothing.
struct Renderer : IPathObserver
{
    PhotonMap map;
    Round round;
    /// Shadow rays are not traced; the last is kept in `postponed`.
    bool postponesConnections = false;
    uint emptySamples = 0;
    Optional<Connection> postponed = none;

    [mutating]
    override void onFlight(Path path, Hit hit, Flight flight)
    {
        if (kIsTransparent && path.bounce == 0 && !hit.exists() && !flight.scatters)
            ++emptySamples;
    }

    [mutating]
    override bool postpones(Connection connection)
    {
        postponed = connection;
        return postponesConnections;
    }

    override bool samplesLights()
    {
        return !kHasCaustics || round.showsOnlyPhotons == 0;
    }

    override bool seesEmitters()
    {
        return samplesLights();
    }

    override float3 limited(float3 radiance, bool isIndirect)
    {
        return isIndirect && round.clamp > 0 ? radiance * min(round.clamp / largest(radiance), 1) : radiance;
    }

    override bool hasPhotons()
    {
        return kHasCaustics && map.cellCount != 0;
    }

    override Photon photonAt(Path path, Interaction site, VertexSample u)
    {
        if (!hasPhotons())
            return Photon();
        return map.lookUp(site, path.history == PathHistory.Specular, round.maxBounces - path.bounce - 1, u.emitter.xy);
    }
}

/// Sums of radiance, and of samples in w. Two levels keep a float's rounding small over millions of samples. Samples
/// are added in their order and carried at fixed counts, so the bits do not depend on how the work was cut up.
RWStructuredBuffer<float4> recentSums;
RWStructuredBuffer<float4> oldSums;

/// What a path adds to its pixel's sum. One that is not finite is dropped.
float4 sampleOf(Path path)
{
    return isFinite(path.radiance) ? float4(path.radiance, 1) : float4(0);
}

/// `sum` is the pixel's recent one, with all of the round's samples.
void finishRound(Round round, uint index, float4 sum)
{
    let total = oldSums[index] + sum;
    picture[index] = float4(total.rgb / max(total.w, 1), total.w);
    if (round.carries != 0)
        oldSums[index] = total;
    recentSums[index] = round.carries != 0 ? float4(0) : sum;
}
