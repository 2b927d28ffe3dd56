// From a hit to a point that can be shaded. The normal is taken once, here.

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;
import scene_types;

struct Surface : IDifferentiable
{
    float3 position;
    /// Points out of the solid.
    float3 normal;
    TexturePoint at;
    /// How far off the surface a new ray must start to be sure of its side.
    no_diff float rayOffset;
    /// The length of the field's gradient in the world.
    no_diff float gradientLength;

    [Differentiable]
    DRay spawn(float3 direction)
    {
        return { position + normal * (dot(direction, normal) < 0 ? -rayOffset : rayOffset), direction };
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

    FieldSample ask<T : ISDF>(T shape)
    {
        let isMarched = kAlwaysMarch || !shape.intersect(DRay(point, float3(0, 1, 0))).hasValue;
        let back = isMarched ? offset : float3(0);
        let p = point + back;
        // Choosing here, not in `gradientOf`, spares Slang the other two methods for every shape.
        float3 gradient;
        if (kNormalMethod == NormalMethod.Autodiff)
            gradient = reverseGradient(shape, p);
        else if (kNormalMethod == NormalMethod.Forward)
            gradient = forwardGradient(shape, p);
        else
            gradient = differenceGradient(shape, p, differenceStep);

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

/// An object's field at a point of its own space. If it is marched, the field is carried there from `p + offset`.
FieldSample sampleField(int object, float3 p, float3 offset = float3(0), bool isHit = false)
{
    let differenceStep = 1e-3 * objects[object].size + 20 * objects[object].tolerance;
    return withShape<FieldSample>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad),
                                  SampleField(p, offset, differenceStep, isHit ? objects[object].usualSlope : 0));
}

/// The field where a ray hits an object, as seen from the ray's side.
FieldSample sampleHit(int object, DRay ray, float t)
{
    let space = ObjectSpace.of(object);
    let local = space.point(ray.at(t));
    let localDirection = space.direction(ray.direction);
    let back = min(standoffAt(object, local) * rsqrt(dot(localDirection, localDirection)) + 3e-7 * t, t / 2);
    return sampleField(object, local, -back * localDirection, true);
}

/// The point of an object's surface that a ray hits at `t`. It has no footprint yet.
Surface surfaceAt(int object, DRay ray, float t)
{
    let space = ObjectSpace.of(object);
    let point = ray.at(t);
    let local = space.point(point);
    let field = sampleHit(object, ray, t);
    let localNormal = directionOr(field.gradient, -normalize(space.direction(ray.direction)));
    let worldGradient = space.worldGradient(localNormal);
    let worldPerLocal = rsqrt(dot(worldGradient, worldGradient));
    // A vanishing gradient must not throw the point far away. `max` also drops a NaN.
    let slope = max(dot(field.gradient, localNormal), 0.01 * objects[object].usualSlope);

    // One Newton step takes out what the march and rounding left.
    let residual = field.distance / slope;
    Surface surface;
    surface.normal = worldGradient * worldPerLocal;
    surface.position = point - surface.normal * (residual * worldPerLocal);
    surface.gradientLength = slope / worldPerLocal;

    let tolerance = objects[object].tolerance * objects[object].usualSlope * (field.isMarched ? 2 : 0.1);
    let rounding = 3e-7 * (largest(abs(point)) + largest(abs(space.position)));
    surface.rayOffset = tolerance / surface.gradientLength + rounding / min(slope / objects[object].usualSlope, 1);

    let onSurface = local - localNormal * residual;
    let coordinates = shapeCoordinates(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), onSurface);
    surface.at = { onSurface, localNormal, coordinates.uv, coordinates.exist, Footprint() };
    return surface;
}

/// The radiance that a surface emits against `incoming`. Only the outside emits.
[Differentiable]
float3 emittedRadiance<S : IParameters>(S source, int object, Surface surface, no_diff float3 incoming)
{
    if (!kHasAreaLights || objects[object].emissionQuad == 0 || dot(surface.normal, incoming) >= 0)
        return float3(0);
    return emissionAt(objects[object].emissionType, source.record(objects[object].emissionQuad), surface.at);
}
