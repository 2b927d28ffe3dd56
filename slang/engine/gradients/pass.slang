// What the forward and the reverse kernel share.

import isograd;
import engine.gradients.segment;
import engine.view;

/// One dispatch: some samples of a run of pixels, counted row by row.
struct Pass
{
    View view;
    GradientSettings settings;
    uint firstPixel;
    uint pixelCount;
    uint firstSample;
    uint sampleCount;

    uint2 pixel(uint thread)
    {
        return uint2((firstPixel + thread) % view.size.x, (firstPixel + thread) / view.size.x);
    }
}

/// What a dispatch tells the host.
struct PassStatus
{
    /// See engine/loop_limit.slang. The host then starts again with fewer samples in a dispatch.
    uint wasCutShort;
    /// Samples that were dropped, as they were not finite.
    uint badSamples;
    /// Some path went into glass.
    uint hasRefracted;
}

RWStructuredBuffer<PassStatus> passStatus;
