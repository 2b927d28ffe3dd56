// Finding what a ray hits: each object that it nears is asked on its own, in its own space and box.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.traversal;
import engine.scene.tables;
import scene_features;

bool followsMedia()
{
    return kHasMedia && kNeedsMedia;
}

bool followsVolumes()
{
    return kHasMedia && kNeedsVolumes;
}

struct Hit
{
    int object;
    float t;
    int marchSteps;
    uint face;

    bool exists()
    {
        return object != kNoObject;
    }
}

/// A ray in an object's space.
struct LocalRay
{
    DRay ray;
    /// Lengths in the object for each unit along the ray in the world.
    float scale;

    static LocalRay of(int object, DRay ray)
    {
        let space = ObjectSpace.of(object);
        let direction = space.direction(ray.direction);
        let scale = length(direction);
        return { DRay(space.point(ray.origin), direction * (1 / scale)), scale };
    }

    float fromWorld(float t)
    {
        return min(t * scale, kInfinity);
    }

    float toWorld(float t)
    {
        return t < kInfinity ? t / scale : kInfinity;
    }
}

/// Where a ray meets one object before `far`, or `kInfinity`. The rest is as in `IGeometry.intersect`.
GeometryHit intersectObject(int object, DRay ray, float far, float anyHitBefore = 0, float spread = 0,
                            bool postponesMarch = false)
{
    let local = LocalRay.of(object, ray);
    var result = Geometry(object).intersect(local.ray, local.fromWorld(far), anyHitBefore * local.scale, spread,
                                            postponesMarch);
    if (!postponesMarch || result.t != kPaused)
        result.t = local.toWorld(result.t);
    return result;
}

/// Whether an object's surface does not exist inside `medium`, as that owns the overlap.
bool isHiddenIn(int medium, int object)
{
    return followsMedia() && medium != kNoObject && objects[object].rank < objects[medium].rank;
}

/// An opaque face counts as a little farther than it is, so that it loses a tie with a medium that owns its place.
float handicapOf(int object)
{
    return followsMedia() && objects[object].has(kMayYield) ? 1.00002 : 1;
}

bool isNearer(int object, float t, float far)
{
    return t < far && t * handicapOf(object) < far;
}

/// The nearest hit before `far` of a ray in the medium of an object, or in air for `kNoObject`. Any hit before
/// `anyHitBefore` ends the search: a shadow ray passes its whole length for both. `spread` loosens the march for a ray
/// that stands for a cone.
Hit trace(DRay ray, int medium, float far = kInfinity, float anyHitBefore = 0, float spread = 0)
{
    var probe = RayProbe.along(ray, far);
    var traversal = BvhTraversal.along(ray.direction);
    var hit = Hit(kNoObject, far, 0, 0);
    while (true)
    {
        let object = traversal.next(probe);
        if (object == kNoObject)
            break;
        if (isHiddenIn(medium, object))
            continue;
        let found = intersectObject(object, ray, probe.far, anyHitBefore, spread);
        hit.marchSteps += found.steps;
        if (isNearer(object, found.t, probe.far))
        {
            hit = { object, found.t, hit.marchSteps, found.face };
            probe.far = found.t * handicapOf(object);
            if (found.t < anyHitBefore)
                break;
        }
    }
    return hit;
}
