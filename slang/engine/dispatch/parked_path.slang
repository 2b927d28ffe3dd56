// A path of the wavefront, which stops wherever one of its two rays needs a march.

import isograd;
import engine.dispatch.queues;
import engine.dispatch.round;
import engine.geometry.search;
import engine.scene.tables;
import engine.transport.path;
import scene_features;

/// Its arrays, and the jobs of its slot, have the path's own ray first and then the shadow ray of its last vertex.
struct ParkedPath
{
    Search searches[2];
    /// In the batch.
    uint sample;
    /// As in `Eye`, which takes a search to find.
    int eyeMedium;
    /// Its weight is 0 if there is none.
    Connection connection;
    /// Last, so that its differentials can be left out.
    Path path;

    static const int kUsualQuads = kSlotQuads - 3;

    /// A rough bounce ends them.
    bool mayHaveDifferentials()
    {
        return kPathsHaveFootprints && path.history == PathHistory.Specular;
    }

    static ParkedPath load(Slots slots, uint slot)
    {
        uint4 quads[kSlotQuads];
        [ForceUnroll]
        for (int i = 0; i < kSlotQuads; ++i)
            quads[i] = i < kUsualQuads ? earlierPaths[i * slots.capacity + slot] : uint4(0);
        if (reinterpret<ParkedPath>(quads).mayHaveDifferentials())
        {
            [ForceUnroll]
            for (int i = kUsualQuads; i < kSlotQuads; ++i)
                quads[i] = earlierPaths[i * slots.capacity + slot];
        }
        return reinterpret<ParkedPath>(quads);
    }

    void store(Slots slots, uint slot)
    {
        let quads = reinterpret<uint4[kSlotQuads]>(this);
        [ForceUnroll]
        for (int i = 0; i < kSlotQuads; ++i)
            if (i < kUsualQuads || mayHaveDifferentials())
                parkedPaths[i * slots.capacity + slot] = quads[i];
    }

    /// A path that has ended may still wait for its connection.
    bool isUnderWay()
    {
        return any(path.throughput != 0);
    }

    [mutating]
    void start(PathSetting setting, uint2 pixel)
    {
        path = Path.start(setting, pixel);
        beginSearches(none);
    }

    [mutating]
    void beginSearches(Optional<Connection> next)
    {
        connection = next.hasValue ? next.value : Connection();
        searches[0] = isUnderWay() ? Search.along(path.ray, kInfinity) : Search.over();
        let shadowRay = connection.shadowRay;
        searches[1] = next.hasValue ? Search.along(shadowRay.ray, shadowRay.far()) : Search.over();
    }

    SearchedRay ray(int which, Renderer renderer, PathSetting setting)
    {
        if (which == 0)
            return { path.ray, path.medium, path.anyHitBefore(renderer, setting) };
        return { connection.shadowRay.ray, connection.shadowRay.medium, connection.shadowRay.distance };
    }

    /// Takes the path on by a segment, once both searches are over. Returns false when its radiance is complete.
    [mutating]
    bool shade(inout Renderer renderer, PathSetting setting)
    {
        if (any(connection.weight != 0))
            path.connect(renderer, connection, searches[1].hit());
        if (!kPathsHaveFootprints)
            path.differentials = RayDifferentials();
        renderer.postponed = none;
        if (isUnderWay() && !path.arrive(renderer, setting, path.ray, searches[0].hit()))
            path.throughput = float3(0);
        beginSearches(renderer.postponed);
        return isUnderWay() || renderer.postponed.hasValue;
    }
}

/// What a path's searches wait for.
struct Wait
{
    /// The object to march, or `kNoObject`.
    int2 object = int2(kNoObject);
    /// The job of the last pass was paused, and is to go on.
    bool2 isPaused = bool2(false);
}

/// The nearest hit so far is most likely the one that will be shaded. host/render/wavefront.cpp counts these kinds.
uint kindOf(ParkedPath parked, Wait wait)
{
    let nearest = parked.searches[0].object;
    if (nearest == kNoObject)
        return 0;
    let work = parked.mayHaveDifferentials() ? 2 : any(wait.object != kNoObject) ? 1 : 0;
    return 1 + 3 * (objects[nearest].materialType % (kKinds / 3)) + work;
}

/// Gives the searches the results of the jobs that they left in a slot.
Wait collectJobs(inout ParkedPath parked, Renderer renderer, PathSetting setting, Slots slots, uint slot)
{
    var wait = Wait();
    [ForceUnroll]
    for (int which = 0; which < 2; ++which)
    {
        if (!parked.searches[which].isOver())
        {
            let job = loadJob(earlierJobs, slots.jobIndex(slot, which));
            wait.object[which] = job.object;
            wait.isPaused[which] = job.t == kPaused;
            if (job.t != kPaused)
                parked.searches[which].take(job, parked.ray(which, renderer, setting));
        }
    }
    return wait;
}

/// Goes on until the path has to be parked. Returns false if it has ended instead.
bool advance(inout ParkedPath parked, inout Wait wait, inout Renderer renderer, PathSetting setting)
{
    [loop]
    for (var hasShaded = false;; hasShaded = true)
    {
        [ForceUnroll]
        for (int which = 0; which < 2; ++which)
            if (!wait.isPaused[which])
                wait.object[which] = parked.searches[which].goOn(parked.ray(which, renderer, setting));
        // Few threads would shade a second surface, and the others wait for them. Leaving the scene costs little.
        if (any(wait.object != kNoObject) || (hasShaded && parked.searches[0].hit().exists()))
            return true;
        if (!parked.shade(renderer, setting))
            return false;
    }
}
