// Adds one sample of the preview to each pixel of a band.

import isograd;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.media.interfaces;
import engine.preview.preview;
import engine.scene.parameters;
import engine.scene.view;
import scene_features;

/// With one sample in all, `footprint` is 1 and the ray goes through the centres of the pixel and the lens.
[shader("compute")]
[numthreads(8, 32, 1)] // Neighbours run the same cases of the switches, and share the instruction cache.
void main(uint3 thread: SV_DispatchThreadID, uniform Band band, uniform uint sample, uniform uint isFirst,
          uniform float footprint)
{
    if (!band.holds(thread.xy))
        return;
    let pixel = band.pixel(thread.xy);
    var point = float2(pixel) + 0.5;
    var lens = float2(0);
    if (footprint < 1)
    {
        let sampler = Sampler.create(band.view.seed, pixel, sample);
        point = float2(pixel) + sampler.draw(0).xy;
        lens = sampleDisc(sampler.draw(1).xy);
    }
    let color = previewRadiance(cameraRay(Fixed.at(0), band.view, point, lens),
                                cameraDifferentials(band.view, point, lens, footprint), Eye.at(band.view, point));

    var mean = float4(0);
    if (isFirst == 0)
        mean = picture[band.index(thread.xy)];
    reportCutLoops();
    if (kIsTransparent)
        emptySamples[band.index(thread.xy)] += color.a == 0 ? 1 : 0;
    if (isFinite(color.rgb))
        mean += float4((color.rgb - mean.rgb) / (mean.w + 1), 1);
    else
        InterlockedAdd(status[0].badSamples, 1);
    picture[band.index(thread.xy)] = mean;
}
