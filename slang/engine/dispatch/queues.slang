// The memory through which a wavefront's kernels hand each other work. host/render/wavefront.cpp mirrors its sizes.

import engine.geometry.search;

/// Marches are queued by their shape's type, so that neighbouring threads run the same field.
static const uint kQueues = 16;

/// Paths are listed by the kind of work that they wait for, so that whole groups run the same part of `shade`.
static const uint kKinds = 32;

/// What one pass of `shade` leaves behind. It starts as zeros.
struct Tally
{
    /// The samples begun so far, in all passes.
    uint begun;
    uint parked;
    /// The jobs that threads of `marchQueued` have drawn.
    uint drawn;
    /// The lengths of the queues, and then those of the lists of paths.
    uint listed[kQueues + kKinds];
}

RWStructuredBuffer<Tally> tallies;

/// A path that waits has a slot, with this many quads and two jobs. Each pass reads one set of slots and fills another.
static const int kSlotQuads = 13;

struct Slots
{
    uint capacity;
    uint queueCount;
    /// With 1, paths are taken in the order of their slots, and there is no list.
    uint kindCount;

    uint jobIndex(uint slot, int which)
    {
        return which * capacity + slot;
    }

    /// Each queue has room for all jobs.
    uint queueStart(uint queue)
    {
        return queue * 2 * capacity;
    }

    uint listStart(uint kind)
    {
        return kind * capacity;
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

/// Slots, kind by kind.
StructuredBuffer<uint> earlierLists;
RWStructuredBuffer<uint> lists;

/// The slot of one of the paths that a pass has parked, in the order of their kinds.
uint slotOf(uint path, uint pass, Slots slots)
{
    if (slots.kindCount == 1)
        return path;
    var entry = path;
    var end = 0u;
    for (uint kind = 1; kind < slots.kindCount; ++kind)
    {
        end += tallies[pass].listed[kQueues + kind - 1];
        entry = path >= end ? slots.listStart(kind) + path - end : entry;
    }
    return earlierLists[entry];
}

MarchJob loadJob<Quads : IArray<uint4>>(Quads from, uint index)
{
    let quads : uint4[4] = { from[4 * index], from[4 * index + 1], from[4 * index + 2], from[4 * index + 3] };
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

/// As `Tally.listed`, and then the slots: how many a group adds, and where.
static const uint kSlotCounter = kQueues + kKinds;
groupshared uint groupCounts[kSlotCounter + 1];
groupshared uint groupFirsts[kSlotCounter + 1];
/// Where each kind starts among the group's slots. Paths that will be read together then lie together.
groupshared uint kindFirsts[kKinds];

/// A thread's places among the slots, in its kind's list and in the queues.
struct Places
{
    uint slot;
    uint inList;
    uint2 inQueue;
}

/// All threads of a group call this together, so that the device's counters get one atomic from each group. A queue is
/// `kQueues` for none.
Places reserve(uint pass, Slots slots, uint inGroup, bool needsSlot, uint kind, uint2 queue)
{
    if (inGroup <= kSlotCounter)
        groupCounts[inGroup] = 0;
    GroupMemoryBarrierWithGroupSync();
    var inKind = 0u;
    if (needsSlot)
        InterlockedAdd(groupCounts[kQueues + kind], 1, inKind);
    var inQueue = uint2(0);
    [ForceUnroll]
    for (int i = 0; i < 2; ++i)
    {
        var place = 0u;
        if (queue[i] < kQueues)
            InterlockedAdd(groupCounts[queue[i]], 1, place);
        inQueue[i] = place;
    }
    GroupMemoryBarrierWithGroupSync();
    if (inGroup <= kSlotCounter)
    {
        var count = groupCounts[inGroup];
        for (uint each = 0; inGroup == kSlotCounter && each < slots.kindCount; ++each)
        {
            kindFirsts[each] = count;
            count += groupCounts[kQueues + each];
        }
        var first = 0u;
        if (count > 0 && inGroup == kSlotCounter)
            InterlockedAdd(tallies[pass].parked, count, first);
        else if (count > 0 && (inGroup < kQueues || slots.kindCount > 1))
            InterlockedAdd(tallies[pass].listed[inGroup], count, first);
        groupFirsts[inGroup] = first;
    }
    GroupMemoryBarrierWithGroupSync();
    return { groupFirsts[kSlotCounter] + kindFirsts[kind] + inKind, groupFirsts[kQueues + kind] + inKind,
             inQueue + uint2(groupFirsts[queue.x], groupFirsts[queue.y]) };
}
