// Where a rendering kernel's results go. A dispatch covers a band of rows, and buffers are bound from its first row.

import engine.scene.view;

struct Band
{
    View view;
    uint top;
    uint rows;

    bool holds(uint2 thread)
    {
        return thread.x < view.size.x && thread.y < rows;
    }

    uint2 pixel(uint2 thread)
    {
        return uint2(thread.x, top + thread.y);
    }

    uint index(uint2 thread)
    {
        return thread.y * view.size.x + thread.x;
    }
}

/// What a dispatch tells the host. host/render/film.h mirrors it.
struct Status
{
    /// Some thread has work left.
    uint isUnfinished;
    /// The driver cut some thread's loops short; see engine/dispatch/loop_limit.slang.
    uint wasCutShort;
    /// Samples that were dropped, as they were not finite.
    uint badSamples;
}

RWStructuredBuffer<Status> status;

/// Each pixel's mean so far, with the number of samples in it as w.
RWStructuredBuffer<float4> picture;

/// With `render.transparent`, how many of those samples met nothing.
RWStructuredBuffer<uint> emptySamples;
