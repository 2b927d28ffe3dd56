// From a hit to a point that can be shaded. The normal is taken once, here.

import isograd;
import engine.geometry.object_geometry;
import engine.scene.loading;
import engine.scene.mesh_memory;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;
import scene_types;

struct Surface : IDifferentiable
{
    float3 position;
    /// The normal to shade with. It points out of the solid, and the ray that hit sees the same side as of the face.
    float3 normal;
    TexturePoint at;
    /// How far off the surface a new ray must start to be sure of its side.
    no_diff float rayOffset;
    /// The length of the field's gradient in the world.
    no_diff float gradientLength;
    /// As in `GeometryHit`, and that face's own normal.
    uint face;
    no_diff float3 faceNormal;

    /// A ray that a smooth normal sends through its own face meets that again, and no light is lost.
    [Differentiable]
    DRay spawn(float3 direction)
    {
        return { position + faceNormal * (dot(direction, normal) < 0 ? -rayOffset : rayOffset), direction };
    }
}

struct FieldSample
{
    float distance;
    float3 gradient;
    bool isMarched;
}

struct SampleField : IShapeQuery<FieldSample>
{
    float3 point;
    /// From `point` to where a marched field is differentiated.
    float3 offset;
    float differenceStep;
    /// If the point is a hit: the slope to give a face that the field makes by a jump. Otherwise 0.
    float jumpSlope;
    /// For kernels that take a sample in two halves: the first stops at the gradient, and the second is given that.
    bool stopsAtGradient = false;
    Optional<float3> givenGradient = none;

    FieldSample ask<T : ISDF>(T shape)
    {
        let isMarched = kAlwaysMarch || !shape.intersect(DRay(point, float3(0, 1, 0))).hasValue;
        let back = isMarched ? offset : float3(0);
        let p = point + back;
        // Choosing here, not in `gradientOf`, spares Slang the other two methods for every shape.
        float3 gradient;
        if (givenGradient.hasValue)
            gradient = givenGradient.value;
        else if (kNormalMethod == NormalMethod.Autodiff)
            gradient = reverseGradient(shape, p);
        else if (kNormalMethod == NormalMethod.Forward)
            gradient = forwardGradient(shape, p);
        else
            gradient = differenceGradient(shape, p, differenceStep);
        if (stopsAtGradient)
            return { 0, gradient, isMarched };

        // A hit at which the field is far from zero lies on a jump. There only the signs around it show the normal.
        var field = FieldSample(0, gradient, isMarched);
        var outwards = float3(0);
        [loop]
        for (int i = 0; i < 27; ++i)
        {
            let way = float3((int3(i, i / 3, i / 9) + 1) % 3 - 1);
            let value = shape.dist(i == 0 ? p : point + differenceStep * normalize(way));
            field.distance = i == 0 ? value - dot(gradient, back) : field.distance;
            if (!kHasSteepShapes || shape.exactness() != Exactness.Unknown || jumpSlope == 0 || !isMarched ||
                abs(field.distance) <= length(gradient) * (4 * length(back) + 2 * differenceStep))
                break;
            outwards += value < 0 && i > 0 ? -normalize(way) : float3(0);
        }
        if (dot(outwards, outwards) > 0.5)
            field = { 0, jumpSlope * normalize(outwards), isMarched };
        return field;
    }
}

/// How far from a marched surface its derivatives are taken. On the surface itself, a field such as sign times length
/// has only rounding to take them from; and behind it may lie a face that is flush with it.
float standoffAt(int object, float3 p)
{
    return 2 * objects[object].tolerance + 3e-5 * min(largest(abs(p)), objects[object].size);
}

SampleField fieldQuery(int object, float3 p, float3 offset, bool isHit)
{
    let differenceStep = 1e-3 * objects[object].size + 20 * objects[object].tolerance;
    return { p, offset, differenceStep, isHit ? objects[object].usualSlope : 0 };
}

/// An object's clearance at a point of its own space.
FieldSample sampleClearance(int object, float3 p)
{
    return Geometry(object).askClearance<FieldSample>(fieldQuery(object, p, float3(0), false));
}

/// A face's field at a point of its object's space, and the unit normal to shade with there.
struct FaceSample
{
    FieldSample field;
    float3 shadingNormal;
}

/// `fallback` stands in for a normal where it has none.
FaceSample sampleFace(int object, uint face, SampleField query, float3 fallback)
{
    FaceSample sample;
    // A mesh among the operands has a second gradient. One loop takes both, so that the switch is compiled once.
    [loop]
    for (var isSecond = false;; isSecond = true)
    {
        if (kHasMeshOperands)
            isTakingShadingNormals = isSecond;
        let field = Geometry(object).askFace<FieldSample>(face, query);
        sample = { isSecond ? sample.field : field, directionOr(field.gradient, fallback) };
        query.givenGradient = none;
        if (isSecond || !kHasMeshOperands)
            break;
    }
    if (kHasMeshOperands)
        isTakingShadingNormals = false;
    sample.shadingNormal = Geometry(object).shadingNormal(face, query.point, sample.shadingNormal);
    return sample;
}

/// For the point where a ray hits, as seen from the ray's side.
SampleField hitQuery(int object, DRay ray, float t)
{
    let space = ObjectSpace.of(object);
    let local = space.point(ray.at(t));
    let localDirection = space.direction(ray.direction);
    let back = min(standoffAt(object, local) * rsqrt(dot(localDirection, localDirection)) + 3e-7 * t, t / 2);
    return fieldQuery(object, local, -back * localDirection, true);
}

/// The first half of `sampleHit`.
float3 gradientAtHit(int object, uint face, DRay ray, float t)
{
    var query = hitQuery(object, ray, t);
    query.stopsAtGradient = true;
    return Geometry(object).askFace<FieldSample>(face, query).gradient;
}

FaceSample sampleHit(int object, uint face, DRay ray, float t, Optional<float3> gradient = none)
{
    var query = hitQuery(object, ray, t);
    query.givenGradient = gradient;
    return sampleFace(object, face, query, -normalize(ObjectSpace.of(object).direction(ray.direction)));
}

/// Near an outline, a smooth normal may face away from a ray that sees the face. It is bent until it does not.
[Differentiable]
float3 bentToViewer(float3 normal, no_diff float3 faceNormal, float3 incoming)
{
    let facing = dot(faceNormal, detach(incoming));
    let side = facing < 0 ? -1.0 : 1.0;
    let lack = min(abs(facing), 0.02) - side * dot(normal, incoming);
    return normalize(normal + incoming * (side * max(lack, 0)));
}

struct AskCoordinates : IShapeQuery<Coordinates>
{
    float3 p;

    Coordinates ask<T : ISDF>(T shape)
    {
        return shape.coordinates(p);
    }
}

/// The point of a face that a ray hits at `t`. It has no footprint yet. `gradient` is `gradientAtHit`, if known.
Surface surfaceAt(int object, uint face, DRay ray, float t, Optional<float3> gradient = none)
{
    let space = ObjectSpace.of(object);
    let point = ray.at(t);
    let local = space.point(point);
    let sample = sampleHit(object, face, ray, t, gradient);
    let field = sample.field;
    let localNormal = directionOr(field.gradient, -normalize(space.direction(ray.direction)));
    let worldGradient = space.worldGradient(localNormal);
    let worldPerLocal = rsqrt(dot(worldGradient, worldGradient));
    // A vanishing gradient must not throw the point far away. `max` also drops a NaN.
    let slope = max(dot(field.gradient, localNormal), 0.01 * objects[object].usualSlope);

    // One Newton step takes out what the march and rounding left.
    let residual = field.distance / slope;
    Surface surface;
    surface.face = face;
    surface.faceNormal = worldGradient * worldPerLocal;
    surface.normal = surface.faceNormal;
    if (kHasMeshes || kHasMeshOperands)
        surface.normal = bentToViewer(normalize(space.worldGradient(sample.shadingNormal)), surface.normal,
                                      ray.direction);
    surface.position = point - surface.faceNormal * (residual * worldPerLocal);
    surface.gradientLength = slope / worldPerLocal;

    let tolerance = objects[object].tolerance * objects[object].usualSlope * (field.isMarched ? 2 : 0.1);
    let rounding = 3e-7 * (largest(abs(point)) + largest(abs(space.position)));
    surface.rayOffset = tolerance / surface.gradientLength + rounding / min(slope / objects[object].usualSlope, 1);

    let onSurface = local - localNormal * residual;
    let coordinates = Geometry(object).askFace<Coordinates>(face, AskCoordinates(onSurface));
    surface.at = { onSurface, sample.shadingNormal, coordinates.uv, coordinates.exist, Footprint() };
    return surface;
}

/// For hits that were stored without their faces.
uint faceAt(int object, float3 worldPoint)
{
    return Geometry(object).faceAt(ObjectSpace.of(object).point(worldPoint));
}

Surface surfaceAt(int object, DRay ray, float t)
{
    return surfaceAt(object, faceAt(object, ray.at(t)), ray, t);
}

/// The radiance that a surface emits against `incoming`. Only the outside emits.
[Differentiable]
float3 emittedRadiance<S : IParameters>(S source, int object, Surface surface, no_diff float3 incoming)
{
    if (!kHasAreaLights || objects[object].emissionQuad == 0 || dot(surface.normal, incoming) >= 0)
        return float3(0);
    return emissionAt(objects[object].emissionType, source.record(objects[object].emissionQuad), surface.at);
}
