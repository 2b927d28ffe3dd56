// The observer that notes a path's segments for the tape.

import isograd;
import engine.geometry.trace;
import engine.gradients.camera_sample;
import engine.gradients.rim;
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

/// A curved mirror shrinks what it shows and sweeps it fast. Without a footprint to match, by which textures are
/// filtered and the bands around edges grow, its derivative is all noise.
static const bool kRecordsFootprints = kHasTextures || kHasMirrors;

/// The widest band of a ray that a mirror or glass has spread: in `edgeWidth`s, and over the horizon in radians.
static const float kMostBandGrowth = 6;
static const float kMostHorizonBand = 0.15;

/// Of a footprint: what a slanting floor gives, and the most that is not damped.
static const float kUsualGrowth = 3;
static const float kMostGrowth = 200;

bool isOutlined(int object)
{
    return object != kNoObject && !shapeBounds(object).isEndless();
}

float widthAt(RayDifferentials differentials, float t)
{
    return max(length(differentials.dx.at(t)), length(differentials.dy.at(t)));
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
    /// The bands for the segment's own ray: around silhouettes, and around a crease or over the horizon.
    float silhouetteBand;
    float creaseBand;
    /// The footprint's width where the path's last run of specular bounces began; kept from segment to segment.
    float restWidth;
    /// That at the hit, along the surface, over `restWidth`.
    float hitGrowth;
    /// Its weight is 0 if the shadow ray need not be searched.
    EdgeSearch shadowSearch;

    override bool hasFootprints()
    {
        return kRecordsFootprints;
    }

    [mutating]
    override RayDifferentials footprintAfter(DRay ray, RayDifferentials specular, bool isSpecularBounce)
    {
        let kept = segment.damping() * max(segment.motion().rimWeight, 0.1);
        if (isSpecularBounce)
            return { scaled(specular.dx, kept), scaled(specular.dy, kept) };
        restWidth = batch.edgeWidth;
        let growth = kHasMirrors ? max(hitGrowth * segment.damping() / kUsualGrowth, 1) : 1;
        return coneAround(ray, batch.edgeWidth * growth, kDiffuseSpread);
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
        let footprintWidth = kHasTextures ? widthAt(path.differentials, hit.t) : 0;
        let pdf = path.history == PathHistory.Caustic ? kAfterCaster : path.pdf;
        segment = { path.ray.origin, pdf, path.ray.direction, hit.t, path.throughput, hit.object, float3(0), 0,
                    float3(0), -1, float3(0), -1, kNoEntry, 0, footprintWidth, path.bounce,
                    { kNoEntry, kNoEntry, kNoEntry, kNoEntry } };
        inMedium = { MediumInterface(hit.object, kNoObject, kNoObject, 0), path.medium, flight.scatters ? 1 : 0,
                     flight.length, flight.pdf };
        flightWeight = flight.weight;
        isSpecular = path.history == PathHistory.Specular;
        chooseBands(path, hit);
        let width = widthAt(path.differentials, flight.scatters ? flight.length : hit.t);
        restWidth = path.bounce == 0 ? width : restWidth;
        hitGrowth = width / restWidth;
        shadowSearch.weight = 0;
        for (uint index = 0; kHasLights && !hit.exists() && index < sceneHeader[0].lightCount; ++index)
        {
            let seen = lightAlong(emitters[index].lightType, Fixed.at(emitters[index].lightQuad), path.ray.direction);
            let isLeftToPhotons = path.history == PathHistory.Caustic && isSmallLight(seen.pdf);
            if ((seen.pdf > 0 || any(seen.radiance != 0)) && !isLeftToPhotons)
                segment.emitter = index;
        }
    }

    /// Bands grow as the footprint has since `restWidth`, so that they stay as wide in the picture.
    [mutating]
    void chooseBands(Path path, Hit hit)
    {
        let typical = sceneHeader[0].typicalSize;
        let band = batch.edgeWidth * (isSpecular ? batch.cameraBandScale : 1);
        silhouetteBand = band;
        creaseBand = hit.exists() ? band : band / (4 * typical);
        if (!kHasMirrors || path.bounce == 0)
            return;
        let cone = path.differentials;
        let most = kMostBandGrowth * batch.edgeWidth;
        if (path.pdf > 0)
        {
            silhouetteBand = min(length(cone.dx.origin), most);
            creaseBand = silhouetteBand;
            return;
        }
        let gain = band / restWidth;
        let opening = max(length(cone.dx.direction), length(cone.dy.direction));
        silhouetteBand = clamp(gain * widthAt(cone, min(0.5 * hit.t, typical)), band, most);
        creaseBand = hit.exists() ? clamp(gain * widthAt(cone, hit.t), band, most)
                                  : clamp(gain * opening, creaseBand, kMostHorizonBand * batch.cameraBandScale);
    }

    [mutating]
    override void onInteraction(Interaction site)
    {
        var motion = HitMotion();
        if (!site.isInMedium())
        {
            inMedium.solids = site.solids;
            let rimDepth = rimDepthOf(site.object, silhouetteBand);
            if (batch.use == TapeUse.Forward || batch.use == TapeUse.Reverse)
                motion = hitMotionAt(site.object, site.surface, segment.direction, rimDepth);
            hitGrowth *= max(motion.rimWeight / max(abs(dot(site.face.normal, segment.direction)), 0.02), 1);
        }
        // How far the footprint has grown says how fast the hit moves with the scene. Past a limit, its derivative is
        // rare huge values of either sign, so it is scaled back.
        if (kHasMirrors)
            segment.setWeights(motion, min(kMostGrowth / hitGrowth, 1));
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
    override void onShadowRay(ShadowRay shadowRay, LightSample light, Hit hit, float3 radiance)
    {
        let lightObject = shadowRay.lightObject;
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
        let isCreasesTurn = (sampleIndex + segment.bounce()) % kCreasePeriod == 0;
        if ((batch.terms & (isSpecular ? kSilhouetteTerm : kShadowTerm)) != 0)
        {
            let scatters = kHasMedia && inMedium.scatters != 0;
            let mayHaveCrease = (segment.object != kNoObject || segment.pdf <= 0) && batch.isOutline == 0 && !scatters;
            queue(EdgeSearch(segment.origin, scatters ? inMedium.flightLength : segment.t, segment.direction,
                             segment.object, entry, 4 * inMedium.medium, silhouetteBand, 1),
                  creaseBand, !mayHaveCrease ? 0 : isSpecular ? 1 : isCreasesTurn ? kCreasePeriod : 0);
        }
        if ((batch.terms & kShadowTerm) != 0 && shadowSearch.weight != 0)
        {
            var search = shadowSearch;
            search.segment = entry;
            let isOnAreaLight = kHasAreaLights && segment.lightT >= 0 && search.object != kNoObject;
            queue(search, search.width, isOnAreaLight && isCreasesTurn ? kCreasePeriod : 0);
        }
    }

    /// For a silhouette, and for a crease unless its weight is 0.
    void queue(EdgeSearch search, float creaseWidth, uint creaseWeight)
    {
        uint entry;
        InterlockedAdd(tapeStatus[0].silhouetteSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[entry] = search;
        if (creaseWeight == 0)
            return;
        search.slotAndMedium |= kCreaseSlot;
        search.width = creaseWidth;
        search.weight *= creaseWeight;
        InterlockedAdd(tapeStatus[0].creaseSearches, 1, entry);
        if (entry < batch.searchCapacity)
            searches[batch.searchCapacity - 1 - entry] = search;
    }
}
