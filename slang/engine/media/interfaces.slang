// Which solids meet at a face. Where solids overlap, the one of the highest rank owns the overlap (Schmidt and Budge,
// "Simple Nested Dielectrics in Ray Traced Images", 2002). A path needs no list of the solids that it is in, since
// their fields tell who owns any point. It keeps only the owner of its own place, its medium; and `trace` passes over
// the objects of lower rank, so that every hit is a true face.

import isograd;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.geometry.traversal;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.scene.view;
import scene_features;
import scene_types;

/// Faces that are nearer to each other than so many tolerances of the march are in contact.
static const float kContactTolerances = 8;

/// What fills an object, or air for `kNoObject`.
[Differentiable]
Medium mediumIn<S : IParameters>(S source, int object)
{
    if (!no_diff followsMedia() || object == kNoObject)
        return Medium();
    return mediumOf(objects[object].materialType, source.record(objects[object].materialQuad));
}

/// The object if it has a medium, and else `kNoObject`.
int asMedium(int object)
{
    return object != kNoObject && objects[object].has(kHasMedium) ? object : kNoObject;
}

/// The camera's place. An opaque solid around it is a room, with air inside.
struct Eye
{
    View view;
    int medium;

    static Eye at(View view, float2 pixel)
    {
        return { view, mediumAt(cameraRay(Fixed.at(0), view, pixel, float2(0)).origin) };
    }

    float3 position()
    {
        return cameraRay(Fixed.at(0), view, 0.5 * float2(view.size), float2(0)).origin;
    }

    /// A pool that is sunk into the ground does not make a room of the ground for a camera under water.
    bool mayLiveIn(int object)
    {
        return !objects[object].has(kHasMedium) && (medium == kNoObject || !objects[object].has(kIsPierced));
    }
}

/// The highest in rank of `owner` and of those `candidates` but `skipped` that hold the point. If there is an `eye`, a
/// room holds what lies outside it, up to `reach` from its box.
int ownerAt(float3 point, float reach, BvhTraversal candidates, int skipped, int owner, Optional<Eye> eye)
{
    while (true)
    {
        let object = candidates.next(PointProbe(point, reach));
        if (object == kNoObject)
            return owner;
        if (object == skipped || (owner != kNoObject && objects[object].rank < objects[owner].rank))
            continue;
        // One loop asks about the point and then the eye, so that the switch over shapes is compiled once.
        var p = point;
        var holds = false;
        [loop]
        for (var isEye = false;; isEye = true)
        {
            holds ^= shapeDistance(objects[object].shapeType, Fixed.at(objects[object].shapeQuad),
                                   ObjectSpace.of(object).point(p)) < 0;
            if (isEye || !eye.hasValue || !eye.value.mayLiveIn(object))
                break;
            p = eye.value.position();
        }
        owner = holds ? object : owner;
    }
}

int mediumAt(float3 point)
{
    if (!followsMedia())
        return kNoObject;
    return asMedium(ownerAt(point, 0, BvhTraversal.along(float3(1)), kNoObject, kNoObject, none));
}

/// The solids at a hit.
struct MediumInterface
{
    /// The object whose material the face has: the one that was hit, or one of higher rank or opaque that lies beyond.
    int owner;
    /// The medium on the far side, and that on the outer side of `owner`'s face.
    int beyond;
    int outside;
    /// New rays must start this far from the face, to be clear of others that are in contact with it.
    float gap;
}

/// For a ray in `medium` that hits `object`.
MediumInterface interfaceAt(int object, Surface surface, float3 incoming, int medium, Eye eye)
{
    if (!followsMedia())
        return { object, kNoObject, kNoObject, 0 };
    let enters = dot(incoming, surface.normal) < 0;
    let isOpaque = !objects[object].has(kHasMedium);
    var solid = enters ? object : kNoObject;
    var gap = 0.0;
    if ((!isOpaque || !enters) && objects[object].neighbours != kNoNode)
    {
        gap = kContactTolerances * objects[object].tolerance * objects[object].usualSlope / surface.gradientLength +
              1e-6 * largest(abs(surface.position)) + surface.rayOffset;
        let candidates = BvhTraversal(objects[object].neighbours);
        solid = ownerAt(surface.position + surface.faceNormal * (enters ? -gap : gap), 2 * gap, candidates, object,
                        solid, eye);
    }
    let beyond = solid == object && isOpaque ? kNoObject : asMedium(solid);
    let yields = !isOpaque && solid != kNoObject && (beyond == kNoObject || objects[solid].rank > objects[object].rank);
    return { yields ? solid : object, beyond, enters || yields ? medium : beyond, gap };
}

/// A point of another object's surface, as a face of `owner` that a ray enters.
Surface asFaceOf(int owner, Surface surface, float3 incoming)
{
    let space = ObjectSpace.of(owner);
    let local = space.point(surface.position);
    surface.face = Geometry(owner).faceAt(local);
    let coordinates = Geometry(owner).askFace<Coordinates>(surface.face, AskCoordinates(local));
    surface.faceNormal *= dot(surface.normal, incoming) < 0 ? 1 : -1;
    surface.normal *= dot(surface.normal, incoming) < 0 ? 1 : -1;
    // The rows are perpendicular, so dividing by their squares gives the inverse's transpose.
    let rows = space.objectFromWorld;
    let squares = float3(dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2]));
    surface.at = { local, normalize(space.direction(surface.normal) / squares), coordinates.uv, coordinates.exist,
                   Footprint() };
    return surface;
}
