import isograd;
import engine.footprint;
import engine.gradients.tape;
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

    /// A segment's hit. After the first, a ray's footprint is that of a tube of this width.
    Surface surfaceOf(PathSegment segment, float width)
    {
        let ray = segment.ray();
        var surface = surfaceNear(segment.object, ray.at(segment.t), ray.direction);
        let across = Frame.around(ray.direction);
        var differentials = RayDifferentials(DRay(across.toWorld(float3(width, 0, 0)), float3(0)),
                                             DRay(across.toWorld(float3(0, width, 0)), float3(0)));
        if (segment.bounce == 0)
            differentials = cameraDifferentials(view, point, lens, kGradientFootprint);
        surface.at.footprint = footprintAt(segment.object, surface, ray, differentials);
        return surface;
    }
}
