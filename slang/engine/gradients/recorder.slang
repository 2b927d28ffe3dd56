// The observer that notes a path's segments for the tape.

import isograd;
import engine.geometry.trace;
import engine.gradients.camera_sample;
import engine.gradients.tape;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.light_sampling;
import engine.transport.path;
import engine.transport.shadow_ray;
import engine.transport.vertex;
import scene_features;
import scene_types;

/// After a non-specular bounce, only every so many samples look for creases, and count that many times over.
static const uint kCreasePeriod = 4;

/// In radians. A non-specular bounce blurs what it sees by itself, so its footprint may be wide.
static const float kDiffuseSpread = 0.02;

bool isOutlined(int object)
{
    return object != kNoObject && !shapeBounds(object).isEndless();
}

/// The rates at which recorded flights are sampled. A scattering of 0 has a derivative only if some rays scatter.
float3 recordedRates(int object, Medium medium)
{
    let isAtZero = (materialTracking[object] & kIsTrackedAtZero) != 0;
    return max(medium.scattering, isAtZero ? 0.2 / (objects[object].size * objects[object].leastScale) : 0);
}

/// Watches one segment.
struct Recorder : IPathObserver
{
    Batch batch;
    PathSegment segment;
    MediumSegment inMedium;
    float3 flightWeight;
    /// Only mirrors and clear glass came before.
    bool isSpecular;
    /// Its weight is 0 if the shadow ray need not be searched.
    EdgeSearch shadowSearch;

    /// A curved mirror shrinks a texture and sweeps it fast. Without a footprint to match, its derivative is all noise.
    override bool hasFootprints()
    {
        return kHasTextures;
    }

    override RayDifferentials blurred(DRay ray)
    {
        return coneAround(ray, batch.edgeWidth, kDiffuseSpread);
    }

    override bool followsDarkRays()
    {
        return true;
    }

    override bool hasPhotons()
    {
        return kHasCaustics && batch.hasPhotons != 0;
    }

    override float3 flightRates(Path path, Medium medium)
    {
        return recordedRates(path.medium, medium);
    }

    [mutating]
    override void onFlight(Path path, Hit hit, Flight flight)
    {
        let differentials = path.differentials;
        let footprintWidth = kHasTextures ? max(length(differentials.dx.at(hit.t)), length(differentials.dy.at(hit.t))) : 0;
        let pdf = path.history == PathHistory.Caustic ? kAfterCaster : path.pdf;
        segment = { path.ray.origin, pdf, path.ray.direction, hit.t, path.throughput, hit.object, float3(0), 0,
                    float3(0), -1, float3(0), -1, kNoEntry, 0, footprintWidth, path.bounce,
                    { kNoEntry, kNoEntry, kNoEntry, kNoEntry } };
        inMedium = { MediumInterface(hit.object, kNoObject, kNoObject, 0), path.medium, flight.scatters ? 1 : 0,
                     flight.length, flight.pdf };
        flightWeight = flight.weight;
        isSpecular = path.history == PathHistory.Specular;
        shadowSearch.weight = 0;
        for (uint index = 0; kHasLights && !hit.exists() && index < sceneHeader[0].lightCount; ++index)
        {
            let seen = lightAlong(emitters[index].lightType, Fixed.at(emitters[index].lightQuad), path.ray.direction);
            let isLeftToPhotons = path.history == PathHistory.Caustic && isSmallLight(seen.pdf);
            if ((seen.pdf > 0 || any(seen.radiance != 0)) && !isLeftToPhotons)
                segment.emitter = index;
        }
    }

    [mutating]
    override void onInteraction(Interaction site)
    {
        if (!site.isInMedium())
            inMedium.solids = site.solids;
    }

    [mutating]
    override void onRadiance(Path path, float3 radiance)
    {
        segment.radiance += flightWeight * radiance;
    }

    [mutating]
    override bool onVertex(Path path, Interaction site, Vertex vertex)
    {
        return batch.isOutline == 0;
    }

    [mutating]
    override void onScatter(float3 weight, float rouletteWeight)
    {
        segment.rouletteWeight = rouletteWeight;
        segment.weight = flightWeight * weight * rouletteWeight;
    }

    [mutating]
    override void onShadowRay(ShadowRay shadowRay, Hit hit, float3 radiance)
    {
        let light = shadowRay.emitterSample.light;
        let lightObject = shadowRay.emitterSample.lightObject;
        let isUnoccluded = hit.object == lightObject;
        segment.radiance += flightWeight * light.weight * radiance;
        segment.lightT = isUnoccluded ? hit.t : -1;
        segment.lightWeight = flightWeight * (batch.use == TapeUse.ReverseShading ? radiance : light.weight);
        segment.emitter = lightObject;

        // An occluded ray is as dark across an edge. One that only misses its area light may hit it there.
        let missesLight = lightObject != kNoObject && hit.t >= light.distance;
        shadowSearch = { shadowRay.ray.origin, hit.t, shadowRay.ray.direction, hit.object, 0,
                         int(kShadowRaySlot) + 4 * shadowRay.medium, batch.edgeWidth,
                         (isUnoccluded || missesLight) && any(light.weight != 0) ? 1 : 0 };
    }

    /// Whether the segment has a derivative where only materials are tracked.
    bool isOnTrackedMaterial()
    {
        return segment.object != kNoObject && inMedium.scatters == 0 &&
               (materialTracking[inMedium.solids.owner] & kIsTracked) != 0;
    }

    /// Asks for the edges beside the segment, which lies at `entry` on the tape.
    void queueSearches(uint entry, uint sampleIndex)
    {
        let isCreasesTurn = (sampleIndex + segment.bounce) % kCreasePeriod == 0;
        if ((batch.terms & (isSpecular ? kSilhouetteTerm : kShadowTerm)) != 0)
        {
            let scatters = kHasMedia && inMedium.scatters != 0;
            let mayHaveCrease = (segment.object != kNoObject || segment.pdf <= 0) && batch.isOutline == 0 && !scatters;
            queue(EdgeSearch(segment.origin, scatters ? inMedium.flightLength : segment.t, segment.direction,
                             segment.object, entry, 4 * inMedium.medium,
                             batch.edgeWidth * (isSpecular ? batch.cameraBandScale : 1), 1),
                  !mayHaveCrease ? 0 : isSpecular ? 1 : isCreasesTurn ? kCreasePeriod : 0);
        }
        if ((batch.terms & kShadowTerm) != 0 && shadowSearch.weight != 0)
        {
            var search = shadowSearch;
            search.segment = entry;
            let isOnAreaLight = kHasAreaLights && segment.lightT >= 0 && search.object != kNoObject;
            queue(search, isOnAreaLight && isCreasesTurn ? kCreasePeriod : 0);
        }
    }

    /// For a silhouette, and for a crease unless its weight is 0.
    void queue(EdgeSearch search, uint creaseWeight)
    {
        uint entry;
        InterlockedAdd(tapeStatus[0].silhouetteSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[entry] = search;
        if (creaseWeight == 0)
            return;
        search.slotAndMedium |= kCreaseSlot;
        search.weight *= creaseWeight;
        InterlockedAdd(tapeStatus[0].creaseSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[batch.searchCapacity - 1 - entry] = search;
    }
}
