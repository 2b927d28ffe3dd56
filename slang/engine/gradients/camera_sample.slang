import isograd;
import engine.footprint;
import engine.surface;
import engine.view;

/// In pixels. Filtering is what gives a texture's own edges a derivative.
static const float kGradientFootprint = 0.5;

/// One sample of one pixel. It has the same random numbers as the path tracer's sample of this index.
struct CameraSample
{
    View view;
    uint index;
    Sampler sampler;
    float2 point;
    float2 lens;

    static CameraSample draw(View view, uint2 pixel, uint index)
    {
        let sampler = Sampler.create(view.seed, pixel, index);
        return { view, index, sampler, float2(pixel) + sampler.draw(0).xy, sampleDisc(sampler.draw(1).xy) };
    }

    /// For the first hit; later ones are not filtered.
    Footprint footprintOn(int object, Surface surface, DRay ray)
    {
        return footprintAt(object, surface, ray, cameraDifferentials(view, point, lens, kGradientFootprint));
    }
}
