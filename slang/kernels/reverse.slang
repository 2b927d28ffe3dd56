// Reverse mode: the derivatives by all tracked parameters at once. A path is traced, and then differentiated from its
// end to its start. Only its last few segments are remembered; it is traced again for earlier ones.

import isograd;
import engine.gradients.camera_sample;
import engine.gradients.pass;
import engine.gradients.replay;
import engine.gradients.segment;
import engine.gradients.tracked;
import engine.loop_limit;

/// Most paths are no longer than this, and are traced once.
static const uint kWindow = 6;

/// Sums over the samples, for the pixels of the pass.
RWStructuredBuffer<float4> values;

/// With one channel: the derivative of a loss by each pixel of the pass.
StructuredBuffer<float4> pixelWeights;

/// Where a thread's derivatives go. With three channels, red, green and blue each have a row: the pixel's Jacobian.
struct Rows
{
    uint channels;
    uint count;
}

float3 differentiateSample(Pass pass, Rows rows, uint thread, uint index)
{
    let sample = CameraSample.draw(pass.view, pass.pixel(thread), index);
    let recorder = Recorder(pass.settings, sample);
    let cameraRay = movingCameraRay(Tracked(0, 0, 0), sample);

    // What follows the segment in hand: its radiance, and the derivative by the ray that leads to it.
    var rest = float3(0);
    DRay rayGradients[3] = { DRay(), DRay(), DRay() };

    PathSegment window[kWindow];
    for (uint end = ~0u; end > 0;)
    {
        var state = PathState.along(cameraRay);
        var length = 0u;
        for (var goesOn = true; goesOn && length < end; ++length)
        {
            window[length % kWindow] = recorder.record(state, end == ~0u || length + kWindow >= end);
            goesOn = window[length % kWindow].boost != 0;
            if (state.etaSquared != 1)
                passStatus[0].hasRefracted = 1;
        }
        end = length > kWindow ? length - kWindow : 0;

        while (length > end)
        {
            let segment = window[--length % kWindow];
            let given = Replay.of(pass.settings, sample, segment);
            [loop]
            for (uint channel = 0; channel < rows.channels; ++channel)
            {
                let wanted = rows.channels == 1 ? pixelWeights[thread].rgb
                                                : select(uint3(0, 1, 2) == channel, float3(1), float3(0));
                let weight = wanted * segment.start.throughput;
                let source = Tracked(0, thread * rows.channels + channel, rows.count);
                var ray = diffPair(segment.start.ray);
                bwd_diff(replay)(source, given, ray, Outcome(weight, weight * rest, rayGradients[channel]));
                rayGradients[channel] = ray.d;
            }
            rest = segment.radiance + segment.weight * rest;
        }
    }
    [loop]
    for (uint channel = 0; channel < rows.channels; ++channel)
        bwd_diff(movingCameraRay)(Tracked(0, thread * rows.channels + channel, rows.count), sample, rayGradients[channel]);
    return rest;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Pass pass, uniform Rows rows)
{
    if (thread.x >= pass.pixelCount)
        return;
    var value = float3(0);
    for (uint i = 0; i < pass.sampleCount; ++i)
    {
        let radiance = differentiateSample(pass, rows, thread.x, pass.firstSample + i);
        if (isFinite(radiance))
            value += radiance;
        else
            InterlockedAdd(passStatus[0].badSamples, 1);
    }
    values[thread.x] += float4(value, 0);
    if (!loopsRanOut())
        passStatus[0].wasCutShort = 1;
}
