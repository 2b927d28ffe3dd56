// The memory through which a wavefront's kernels hand each other work. host/render/wavefront.cpp mirrors its sizes.

import engine.geometry.search;

/// Marches are queued by their shape's type, so that neighbouring threads run the same field.
static const uint kQueues = 16;

/// What one pass of `shade` leaves behind. It starts as zeros.
struct Tally
{
    /// The samples begun so far, in all passes.
    uint begun;
    uint parked;
    /// The jobs that threads of `marchQueued` have drawn.
    uint drawn;
    uint queued[kQueues];
}

RWStructuredBuffer<Tally> tallies;

/// A path that waits has a slot, with this many quads and two jobs. Each pass reads one set of slots and fills another.
static const int kSlotQuads = 13;

struct Slots
{
    uint capacity;
    uint queueCount;

    uint jobIndex(uint slot, int which)
    {
        return which * capacity + slot;
    }

    /// Each queue has room for all jobs.
    uint queueStart(uint queue)
    {
        return queue * 2 * capacity;
    }
}

/// Quad i of all slots lies before quad i + 1 of any, so that neighbouring threads share their memory's lines.
StructuredBuffer<uint4> earlierPaths;
RWStructuredBuffer<uint4> parkedPaths;

/// Four quads to a job.
StructuredBuffer<uint4> earlierJobs;
RWStructuredBuffer<uint4> jobs;

/// Indices of jobs.
RWStructuredBuffer<uint> queues;

MarchJob earlierJob(uint index)
{
    let quads : uint4[4] = { earlierJobs[4 * index], earlierJobs[4 * index + 1], earlierJobs[4 * index + 2],
                             earlierJobs[4 * index + 3] };
    return reinterpret<MarchJob>(quads);
}

MarchJob loadJob(uint index)
{
    let quads : uint4[4] = { jobs[4 * index], jobs[4 * index + 1], jobs[4 * index + 2], jobs[4 * index + 3] };
    return reinterpret<MarchJob>(quads);
}

/// A march changes only the second half, so only a new job is written whole.
void storeJob(uint index, MarchJob job, bool isNew)
{
    let quads = reinterpret<uint4[4]>(job);
    [ForceUnroll]
    for (int i = 0; i < 4; ++i)
        if (isNew || i >= 2)
            jobs[4 * index + i] = quads[i];
}

/// The queues' counts, and then that of the slots.
groupshared uint groupCounts[kQueues + 1];

/// A thread's places among the slots and in the queues.
struct Places
{
    uint slot;
    uint2 inQueue;
}

/// All threads of a group call this together, so that the device's counters get one atomic from each group. A queue is
/// `kQueues` for none.
Places reserve(uint pass, uint inGroup, bool needsSlot, uint2 queue)
{
    if (inGroup <= kQueues)
        groupCounts[inGroup] = 0;
    GroupMemoryBarrierWithGroupSync();
    var places = Places(0, uint2(0));
    if (needsSlot)
        InterlockedAdd(groupCounts[kQueues], 1, places.slot);
    [ForceUnroll]
    for (int i = 0; i < 2; ++i)
    {
        var place = 0u;
        if (queue[i] < kQueues)
            InterlockedAdd(groupCounts[queue[i]], 1, place);
        places.inQueue[i] = place;
    }
    GroupMemoryBarrierWithGroupSync();
    if (inGroup <= kQueues && groupCounts[inGroup] > 0)
    {
        var first = 0u;
        if (inGroup == kQueues)
            InterlockedAdd(tallies[pass].parked, groupCounts[inGroup], first);
        else
            InterlockedAdd(tallies[pass].queued[inGroup], groupCounts[inGroup], first);
        groupCounts[inGroup] = first;
    }
    GroupMemoryBarrierWithGroupSync();
    return { places.slot + groupCounts[kQueues], places.inQueue + uint2(groupCounts[queue.x], groupCounts[queue.y]) };
}
