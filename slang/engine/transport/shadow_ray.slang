import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;

/// Tests whether a vertex sees the emitter that it sampled. Any face stops it, so it stays in one medium.
struct ShadowRay
{
    DRay ray;
    int medium;
    /// As in the `EmitterSample`.
    float distance;
    int lightObject;

    /// An area light is found like any other object, which also gives the point on it.
    float far()
    {
        return lightObject == kNoObject ? distance : kInfinity;
    }

    /// If nothing is hit, `t` is the light's distance.
    Hit trace()
    {
        return ::trace(ray, medium, far(), distance);
    }

    /// What the test multiplies the sample's weight by: 0 if it is occluded, and else the medium's transmittance, times
    /// an area light's radiance.
    float3 radiance(Hit hit)
    {
        if (hit.object != lightObject)
            return float3(0);
        var arriving = float3(1);
        if (followsVolumes() && medium != kNoObject)
            arriving = mediumIn(Fixed.at(0), medium).transmittance(lengthIn(medium, hit.t));
        if (!kHasAreaLights || hit.object == kNoObject)
            return arriving;
        var surface = surfaceAt(hit.object, hit.face, ray, hit.t);
        // The ray came from outside the light's box. Saying so spares an untextured light its normal.
        if (Geometry(hit.object).isClosed())
            surface.normal = -ray.direction;
        return arriving * emittedRadiance(Fixed.at(0), hit.object, surface, ray.direction);
    }
}
