// From a hit to a point that can be shaded. The normal is taken once, here.

import isograd;
import engine.loading;
import engine.parameters;
import engine.tables;
import scene_features;
import scene_types;

struct Surface : IDifferentiable
{
    float3 position;
    /// Points out of the solid.
    float3 normal;
    TexturePoint at;
    /// How far off the surface a new ray must start to be sure of its side.
    no_diff float clearance;
    /// The length of the field's gradient in the world.
    no_diff float steepness;

    [Differentiable]
    DRay spawn(float3 direction)
    {
        return { position + normal * (dot(direction, normal) < 0 ? -clearance : clearance), direction };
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
    float3 p;
    float differenceStep;

    FieldSample ask<T : ISDF>(T shape)
    {
        // Choosing here, not in `gradientOf`, spares Slang the other two methods for every shape.
        float3 gradient;
        if (kNormalMethod == NormalMethod.Autodiff)
            gradient = reverseGradient(shape, p);
        else if (kNormalMethod == NormalMethod.Forward)
            gradient = forwardGradient(shape, p);
        else
            gradient = differenceGradient(shape, p, differenceStep);
        return { shape.dist(p), gradient, kAlwaysMarch || !shape.intersect(DRay(p, float3(0, 1, 0))).hasValue };
    }
}

/// An object's field at a point of its own space.
FieldSample sampleField(int object, float3 p)
{
    // The tolerance is two millionths of the shape's size.
    let differenceStep = 500 * objects[object].tolerance + 1e-4 * largest(abs(p));
    return withShape<FieldSample>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad),
                                  SampleField(p, differenceStep));
}

/// The point of an object's surface that is nearest to `point`, which is all but on it. It has no footprint yet.
Surface surfaceNear(int object, float3 point, float3 incoming)
{
    let space = ObjectSpace.of(object);
    let local = space.point(point);
    let field = sampleField(object, local);
    let localNormal = directionOr(field.gradient, -normalize(space.direction(incoming)));
    let worldGradient = space.worldGradient(localNormal);
    let worldPerLocal = rsqrt(dot(worldGradient, worldGradient));
    // A vanishing gradient must not throw the point far away. `max` also drops a NaN.
    let slope = max(dot(field.gradient, localNormal), 0.01);

    // One Newton step takes out what the march and rounding left.
    let excess = field.distance / slope;
    Surface surface;
    surface.normal = worldGradient * worldPerLocal;
    surface.position = point - surface.normal * (excess * worldPerLocal);
    surface.steepness = slope / worldPerLocal;

    let tolerance = objects[object].tolerance * (field.isMarched ? 2 / objects[object].stepScale : 0.1);
    let rounding = 3e-7 * (largest(abs(point)) + largest(abs(space.position)));
    surface.clearance = tolerance / surface.steepness + rounding / min(slope, 1);

    let onSurface = local - localNormal * excess;
    let coordinates = shapeCoordinates(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), onSurface);
    surface.at = { onSurface, localNormal, coordinates.uv, coordinates.exist, Footprint() };
    return surface;
}

/// The radiance that leaves a surface of its own accord, against `incoming`. Only the outside glows.
[Differentiable]
float3 emitted<S : IParameters>(S source, int object, Surface surface, no_diff float3 incoming)
{
    if (!kHasLamps || objects[object].emissionQuad == 0 || dot(surface.normal, incoming) >= 0)
        return float3(0);
    return emissionAt(objects[object].emissionType, source.record(objects[object].emissionQuad), surface.at);
}
