// One sample of the preview for each pixel of a band: what kernels/preview.slang and kernels/preview_stages.slang have
// in common.

import isograd;
import engine.dispatch.film;
import engine.media.interfaces;
import engine.preview.preview;
import engine.scene.parameters;
import engine.scene.view;
import scene_features;

/// host/render/previewer.cpp mirrors it.
struct PreviewPass
{
    Band band;
    PreviewStep step;
    uint sample;
    uint isFirstSample;
    /// With one sample in all it is 1, and the ray goes through the centres of the pixel and the lens.
    float footprint;

    float2 draw(uint2 thread, uint dimension)
    {
        return Sampler.create(band.view.seed, band.pixel(thread), sample).draw(dimension).xy;
    }

    float2 point(uint2 thread)
    {
        return float2(band.pixel(thread)) + (footprint < 1 ? draw(thread, 0) : float2(0.5));
    }

    PreviewPath startPath(uint2 thread, Eye eye)
    {
        let onFilm = point(thread);
        let lens = footprint < 1 ? sampleDisc(draw(thread, 1)) : float2(0);
        return { cameraRay(Fixed.at(0), band.view, onFilm, lens), eye.medium, float3(1),
                 cameraDifferentials(band.view, onFilm, lens, footprint) };
    }

    /// `isEmpty` tells that the camera's ray has met nothing.
    void finishPath(uint2 thread, float3 color, bool isEmpty)
    {
        let index = band.index(thread);
        var mean = isFirstSample != 0 ? float4(0) : picture[index];
        if (kIsTransparent && isEmpty)
            ++emptySamples[index];
        if (isFinite(color))
            mean += float4((color - mean.rgb) / (mean.w + 1), 1);
        else
            InterlockedAdd(status[0].badSamples, 1);
        picture[index] = mean;
    }
}
