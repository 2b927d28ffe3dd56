// The tape: what tracing notes of a batch of paths, so that their derivatives can be taken without marching again.
// kernels/record.slang writes it, kernels/edges.slang adds the edges, and kernels/forward.slang or reverse.slang plays
// it. Each does one kind of work, so that threads seldom wait for each other. host/diff/tape.cpp mirrors these structs.

import isograd;
import engine.gradients.edges;
import engine.gradients.rim;
import engine.media.interfaces;
import engine.scene.tables;
import engine.scene.view;
import scene_features;

/// The parts of a derivative, as bits. host/diff/differentiator.h describes them.
static const uint kInteriorTerm = 1;
static const uint kSilhouetteTerm = 2;
static const uint kShadowTerm = 4;

/// In place of an index into the tape.
static const uint kNoEntry = ~0u;

enum TapeUse
{
    /// Nothing is stored: only the picture is wanted.
    Values,
    Forward,
    /// Each path is played from its end to its start.
    Reverse,
    /// The same where no ray moves. Only the hits on tracked materials are stored.
    ReverseShading,
}

DRay scaled(DRay change, float factor)
{
    return { factor * change.origin, factor * change.direction };
}

/// One batch: some samples of a run of pixels, which are counted row by row. A thread has one pixel.
struct Batch
{
    View view;
    uint maxBounces;
    /// The width of the band around edges, in the world.
    float edgeWidth;
    /// Scales that, and the half pixel over which textures are filtered, for camera rays and their specular bounces.
    float cameraBandScale;
    uint terms;
    /// The picture is 1 where a bounded object is seen and 0 elsewhere, in place of the light.
    uint isOutline;
    uint firstPixel;
    uint pixelCount;
    uint firstSample;
    uint sampleCount;
    /// The place of the first pixel in the buffers of results.
    uint firstResult;
    TapeUse use;
    /// The caustics of small emitters are left to photons, and to host/diff/caustic_differences.h.
    uint hasPhotons;
    /// The capacities of `segments`, `searches` and `foundEdges`.
    uint segmentCapacity;
    uint searchCapacity;
    uint edgeCapacity;

    uint2 pixel(uint thread)
    {
        return uint2((firstPixel + thread) % view.size.x, (firstPixel + thread) / view.size.x);
    }
}

/// In place of a density of 0, for a ray of `PathHistory.Caustic`.
static const float kAfterCaster = -1;

/// A ray of a path, its hit, and the hit's shadow ray.
struct PathSegment
{
    float3 origin;
    /// The BSDF's density for the ray, for MIS; 0 after the camera or a specular bounce.
    float pdf;
    float3 direction;
    float t;
    float3 throughput;
    int object;
    /// What the segment adds to the path, for a throughput of 1.
    float3 radiance;
    /// 1 / the probability of surviving Russian roulette; 0 if the path ends here.
    float rouletteWeight;
    /// What it multiplies the throughput by: the BSDF sample's weight times `rouletteWeight`.
    float3 weight;
    /// Where the shadow ray reaches its emitter; negative if it does not.
    float lightT;
    /// That of `Vertex.emitterSample`, times the flight's. For `ReverseShading`, what the shadow ray found instead.
    float3 lightWeight;
    /// The object of the area light that the hit sampled. For a ray that leaves the scene, a light that it sees. Or -1.
    int emitter;
    /// The segment that its thread plays next.
    uint link;
    /// Its thread, plus the batch's `pixelCount` for each of that thread's paths before it.
    uint path;
    /// The width of the tube around the ray over which textures are filtered, after the first hit.
    float footprintWidth;
    /// `bounce` in 13 bits, its `HitMotion` in 9, and `damping` in 10.
    uint bounceAndWeights;
    /// By `EdgeSearch.slot`.
    uint edgeSlots[4];

    uint bounce()
    {
        return bounceAndWeights & 0x1fff;
    }

    HitMotion motion()
    {
        if (!kHasMirrors)
            return HitMotion();
        return { 1 - (bounceAndWeights >> 13 & 255) / 255.0, (bounceAndWeights >> 21 & 1) != 0 };
    }

    /// What the derivative of its ray is multiplied by: 1, but for a path that has spread wildly.
    float damping()
    {
        return kHasMirrors ? 1 - (bounceAndWeights >> 22) / 1023.0 : 1;
    }

    [mutating]
    void setWeights(HitMotion motion, float damping)
    {
        bounceAndWeights = bounce() | uint(round((1 - motion.rimWeight) * 255)) << 13 | uint(motion.isAtCrease) << 21 |
                           uint(round((1 - damping) * 1023)) << 22;
    }

    uint4 edges()
    {
        return uint4(edgeSlots[0], edgeSlots[1], edgeSlots[2], edgeSlots[3]);
    }

    DRay ray()
    {
        return { origin, direction };
    }
}

/// What a segment also holds in a scene with media.
struct MediumSegment
{
    MediumInterface solids;
    int medium;
    /// Of its `Flight`.
    uint scatters;
    float flightLength;
    float flightPdf;
}

/// The segments after one that were not stored, up to the next that was: their radiance, and their weight.
struct SkippedSegments
{
    float3 radiance = float3(0);
    float3 weight = float3(1);
}

/// A search's slot is 0 for a silhouette beside a segment's own ray, or else has these bits. For a ray
/// that leaves the scene, a horizon takes a crease's place.
static const uint kCreaseSlot = 1;
static const uint kShadowRaySlot = 2;

/// A ray that is to be searched for an edge, and its hit.
struct EdgeSearch
{
    float3 origin;
    float t;
    float3 direction;
    int object;
    uint segment;
    /// The slot, plus four times the index of the ray's medium.
    int slotAndMedium;
    /// Of the band around edges. For a horizon, an angle.
    float width;
    /// How many rays it stands for.
    float weight;

    DRay ray()
    {
        return { origin, direction };
    }

    uint slot()
    {
        return slotAndMedium & 3;
    }

    int medium()
    {
        return slotAndMedium >> 2;
    }

    uint seed()
    {
        return hash(asuint(direction.x) + hash(asuint(origin.y) + hash(asuint(origin.x) + slot())));
    }
}

struct FoundEdge
{
    BoundarySample boundary;
    /// For a segment's own ray, the radiance across the edge. For a shadow ray, the jump in the segment's radiance.
    float3 across;
    uint search;
    /// Where a silhouette is, until that is known exactly.
    Span interval;
}

/// What a batch tells the host. A count may pass its capacity; the host then starts again with smaller batches.
struct TapeStatus
{
    uint segmentCount;
    uint silhouetteSearches;
    uint creaseSearches;
    uint edgeCount;
    /// See engine/dispatch/loop_limit.slang.
    uint wasCutShort;
    /// Samples that were dropped, as they were not finite.
    uint badSamples;
}

RWStructuredBuffer<TapeStatus> tapeStatus;
RWStructuredBuffer<PathSegment> segments;
/// Beside `segments`, where they are needed.
RWStructuredBuffer<MediumSegment> mediumSegments;
RWStructuredBuffer<SkippedSegments> skippedSegments;
/// For each object: whether its material has a tracked number, and whether one of those is now 0.
StructuredBuffer<uint> materialTracking;
static const uint kIsTracked = 1;
static const uint kIsTrackedAtZero = 2;
/// Each thread's first segment. Its samples are played in their order, so sums do not depend on the size of a batch.
RWStructuredBuffer<uint> firstSegments;
/// Those for silhouettes fill it from the front, and those for creases from the back.
RWStructuredBuffer<EdgeSearch> searches;
RWStructuredBuffer<FoundEdge> foundEdges;

MediumSegment mediumSegmentAt(uint entry, int object)
{
    if (kHasMedia)
        return mediumSegments[entry];
    return { MediumInterface(object, kNoObject, kNoObject, 0), kNoObject, 0, 0, 1 };
}

/// Takes one edge off a segment's list. `kNoEntry` when there are no more.
uint takeEdge(inout uint4 edges, out uint slot)
{
    slot = edges.x != kNoEntry ? 0 : edges.y != kNoEntry ? 1 : edges.z != kNoEntry ? 2 : 3;
    let isTaken = uint4(0, 1, 2, 3) == slot;
    let taken = select(isTaken, edges, uint4(0));
    edges = select(isTaken, uint4(kNoEntry), edges);
    return taken.x | taken.y | taken.z | taken.w;
}
