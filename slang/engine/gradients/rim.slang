// The rim of a curved mirror or lens. Its picture changes without bound towards the silhouette, where few rays fall,
// so the interior term would be rare huge values. But all of that picture moves with the silhouette. So a ray that
// passes only a little way under the silhouette moves with it too, and the boundary term takes its jump down to such a
// ray.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;

/// A rim's depth, in bands around the silhouette, and at most as a share of the object's size.
static const float kRimBands = 4;
static const float kMostRimShare = 0.04;

/// How far the rim reaches under the silhouette, for a band of this width over it. 0 if the object has no rim.
float rimDepthOf(int object, float band)
{
    // A mesh has edges there, and no curve.
    if (!kHasMirrors || !objects[object].has(kIsCaster) || Geometry(object).isTwoSided())
        return 0;
    return min(kRimBands * band, kMostRimShare * objects[object].size * objects[object].leastScale);
}

/// The radius within which the change of a normal is measured.
float stencilRadiusOf(int object)
{
    return 2e-4 * objects[object].size + 30 * objects[object].tolerance;
}

/// What a hit's surroundings say about how it may move.
struct HitMotion
{
    /// The share of its motion that goes along its ray: its depth under the silhouette over the rim's, and at most 1.
    /// The rest goes along the normal.
    float rimWeight = 1;
    /// A crease passes through the stencil, and would turn the normal without bound.
    bool isAtCrease = false;
}

HitMotion hitMotionAt(int object, Surface surface, float3 direction, float rimDepth)
{
    if (rimDepth == 0)
        return HitMotion();
    let cosine = dot(direction, surface.normal);
    let step = 0.01 * objects[object].size * objects[object].leastScale;
    let ahead = ObjectSpace.of(object).direction(step * directionOr(direction - cosine * surface.normal, float3(0)));
    let radius = 2.5 * stencilRadiusOf(object);
    let lifted = surface.at.position - sign(cosine) * standoffAt(object, surface.at.position) * surface.at.normal;

    // The hit, three points around it, and one to each side along the ray.
    var middle = 0.0;
    var roughest = 0.0;
    var bend = kInfinity;
    [loop]
    for (int i = 0; i < 6; ++i)
    {
        let around = Frame.around(surface.at.normal).toWorld(float3(radius * sampleCircle(i / 3.0), 0));
        let offset = i == 0 ? float3(0) : i < 4 ? around : i == 4 ? ahead : -ahead;
        let height = Geometry(object).clearance(Fixed.at(0), lifted + offset);
        if (i == 0)
            middle = height;
        else if (i < 4)
            roughest = max(roughest, abs(height - middle));
        else
            bend = min(bend, sign(cosine) * (middle - height)); // The lesser, as a crease may lie to one side.
    }
    let curvature = 2 * bend / (surface.gradientLength * step * step);
    return { abs(cosine) > 0.7 ? 1 : min(cosine * cosine / max(2 * curvature * rimDepth, 1e-20), 1),
             roughest > 0.02 * radius * surface.gradientLength * objects[object].leastScale };
}
