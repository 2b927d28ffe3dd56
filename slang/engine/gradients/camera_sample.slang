// The start of a recorded path, which every kernel of the tape draws again from its index.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.gradients.tape;
import engine.media.interfaces;
import engine.scene.view;
import engine.transport.vertex;

/// In pixels. Filtering is what gives a texture's own edges a derivative.
static const float kGradientFootprint = 0.5;

/// A round footprint that starts with this width and opens by this angle.
RayDifferentials coneAround(DRay ray, float width, float angle)
{
    let across = Frame.around(ray.direction);
    return { DRay(width * across.x, angle * across.x), DRay(width * across.y, angle * across.y) };
}

/// One sample of one pixel. It has the same random numbers as the path tracer's sample of this index.
struct CameraSample
{
    View view;
    uint index;
    Sampler sampler;
    float2 point;
    float2 lens;
    /// In pixels.
    float footprint;

    /// `path` is as in `PathSegment`.
    static CameraSample draw(Batch batch, uint path)
    {
        let pixel = batch.pixel(path % batch.pixelCount);
        let index = batch.firstSample + path / batch.pixelCount;
        let sampler = Sampler.create(batch.view.seed, pixel, index);
        return { batch.view, index, sampler, float2(pixel) + sampler.draw(0).xy, sampleDisc(sampler.draw(1).xy),
                 kGradientFootprint * batch.cameraBandScale };
    }

    RayDifferentials differentials()
    {
        return cameraDifferentials(view, point, lens, footprint);
    }

    /// A segment's hit, with its footprint.
    Interaction hitOf(PathSegment segment, MediumInterface solids)
    {
        let ray = segment.ray();
        let surface = surfaceAt(segment.object, ray, segment.t);
        var site = Interaction.onSurface(segment.object, surface, solids, ray.direction);
        var spread = coneAround(ray, segment.footprintWidth, 0);
        if (segment.bounce() == 0)
            spread = differentials();
        site.face.at.footprint = footprintAt(solids.owner, site.face, ray, spread);
        return site;
    }
}
