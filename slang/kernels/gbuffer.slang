// What the ray through each pixel's centre hits: for `--aov` and the viewer.

import isograd;
import engine.dispatch.film;
import engine.dispatch.loop_limit;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.interfaces;
import engine.preview.preview;
import engine.scene.parameters;
import engine.scene.view;

/// The world's unit normal and the distance along the ray; zeros for a miss.
RWStructuredBuffer<float4> normalAndDepth;
/// The albedo, and the object's place in the scene file, counted from 1; zeros for a miss.
RWStructuredBuffer<float4> albedoAndObject;
RWStructuredBuffer<uint> marchSteps;

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform Band band)
{
    if (!band.holds(thread.xy))
        return;
    let point = float2(band.pixel(thread.xy)) + 0.5;
    let ray = cameraRay(Fixed.at(0), band.view, point, float2(0));
    let eye = Eye.at(band.view, point);
    let hit = trace(ray, eye.medium);
    var geometry = float4(0);
    var identity = float4(0);
    if (hit.exists())
    {
        var surface = surfaceAt(hit.object, hit.face, ray, hit.t);
        let differentials = cameraDifferentials(band.view, point, float2(0), 1);
        surface.at.footprint = footprintAt(hit.object, surface, ray, differentials);
        let appearance = previewMaterialAt(hit.object, surface, ray.direction, 1).appearance;
        geometry = float4(surface.normal, hit.t);
        identity = float4(saturate(appearance.diffuse + appearance.specular + appearance.transmission), hit.object + 1);
    }
    let index = band.index(thread.xy);
    normalAndDepth[index] = geometry;
    albedoAndObject[index] = identity;
    marchSteps[index] = hit.marchSteps;
    reportCutLoops();
}
