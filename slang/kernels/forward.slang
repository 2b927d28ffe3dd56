// Forward mode: the derivative of every pixel as the tracked parameters move together.

import isograd;
import engine.gradients.camera_sample;
import engine.gradients.pass;
import engine.gradients.replay;
import engine.gradients.segment;
import engine.gradients.tracked;
import engine.loop_limit;

/// Sums over the samples, for the pixels of the pass.
RWStructuredBuffer<float4> values;
RWStructuredBuffer<float4> derivatives;

DifferentialPair<float3> differentiateSample(Pass pass, uint2 pixel, uint index)
{
    let source = Tracked(0, 0, 0);
    let sample = CameraSample.draw(pass.view, pixel, index);
    let recorder = Recorder(pass.settings, sample);
    let first = fwd_diff(movingCameraRay)(source, sample);
    var state = PathState.along(first.p);
    var rayChange = first.d;
    var throughputChange = float3(0);
    var radiance = float3(0);
    var radianceChange = float3(0);
    while (true)
    {
        let segment = recorder.record(state, true);
        let given = Replay.of(pass.settings, sample, segment);
        let change = fwd_diff(replay)(source, given, diffPair(segment.start.ray, rayChange)).d;
        radiance += segment.start.throughput * segment.radiance;
        radianceChange += throughputChange * segment.radiance + segment.start.throughput * change.radiance;
        if (segment.boost == 0)
            break;
        throughputChange = throughputChange * segment.weight + segment.start.throughput * change.weight;
        rayChange = change.next;
        if (state.etaSquared != 1)
            passStatus[0].hasRefracted = 1;
    }
    return diffPair(radiance, radianceChange);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Pass pass)
{
    if (thread.x >= pass.pixelCount)
        return;
    var value = float3(0);
    var derivative = float3(0);
    for (uint i = 0; i < pass.sampleCount; ++i)
    {
        let result = differentiateSample(pass, pass.pixel(thread.x), pass.firstSample + i);
        if (isFinite(result.p) && isFinite(result.d))
        {
            value += result.p;
            derivative += result.d;
        }
        else
        {
            InterlockedAdd(passStatus[0].badSamples, 1);
        }
    }
    values[thread.x] += float4(value, 0);
    derivatives[thread.x] += float4(derivative, 0);
    if (!loopsRanOut())
        passStatus[0].wasCutShort = 1;
}
