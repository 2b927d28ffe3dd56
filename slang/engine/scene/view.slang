// From pixels to rays.

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import scene_features;
import scene_types;

/// A camera and the size of its picture. Pixel coordinates start at the top left corner; centres are at halves.
struct View
{
    uint2 size;
    uint cameraQuad;
    uint seed;
}

/// Slang finds the derivatives of a user's type, whose module is not imported here, only by way of the interface.
[Differentiable]
DRay rayOf<C : ICamera>(C camera, float2 film, no_diff float2 lens)
{
    return camera.generateRay(film, lens);
}

/// Film units for each pixel.
float2 filmScale(View view)
{
    return float2(2, -2) / float(view.size.y);
}

[Differentiable]
float2 filmAt(View view, float2 pixel)
{
    return (pixel - 0.5 * no_diff float2(view.size)) * no_diff filmScale(view);
}

[Differentiable]
DRay cameraRay<S : IParameters>(S source, View view, float2 pixel, no_diff float2 lens)
{
    return rayOf(loadCamera(source.record(view.cameraQuad)), filmAt(view, pixel), lens);
}

DRay cameraRayChange(View view, float2 pixel, float2 lens, float2 step)
{
    if (kFiltering == Filtering.Autodiff)
    {
        let camera = loadCamera(Fixed.at(view.cameraQuad));
        if (let own = camera.rayChange(filmAt(view, pixel), step * filmScale(view), lens))
            return own;
        return fwd_diff(cameraRay<Fixed>)(Fixed.at(0), view, diffPair(pixel, step), lens).d;
    }
    let ray = cameraRay(Fixed.at(0), view, pixel, lens);
    let neighbour = cameraRay(Fixed.at(0), view, pixel + step, lens);
    return { neighbour.origin - ray.origin, neighbour.direction - ray.direction };
}

/// For a footprint that is `width` pixels wide.
RayDifferentials cameraDifferentials(View view, float2 pixel, float2 lens, float width)
{
    return { cameraRayChange(view, pixel, lens, float2(width, 0)),
             cameraRayChange(view, pixel, lens, float2(0, width)) };
}
