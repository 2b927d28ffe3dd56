// Operators that move a shape. They keep its bounds, its closed-form hits and its texture coordinates.

import isograd.attributes;
import isograd.bounds;
import isograd.frame;
import isograd.math;
import isograd.ray;
import isograd.sdf;

/// A shape in another place.
struct Translate<T : ISDF> : ISDF
{
    /// The shape to move.
    T shape;
    /// Where the shape's origin goes.
    [Position] [Range(-2, 2)] float3 offset = float3(0, 0, 0);

    [Differentiable]
    float dist(float3 p)
    {
        return shape.dist(p - offset);
    }

    override Exactness exactness()
    {
        return shape.exactness();
    }

    override Optional<Bounds> bounds()
    {
        if (let inner = shape.bounds())
            return Bounds(inner.low + offset, inner.high + offset);
        return none;
    }

    override Optional<float> intersect(DRay ray)
    {
        return shape.intersect(DRay(ray.origin - offset, ray.direction));
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        return shape.coordinates(p - offset);
    }
}

/// A shape that is turned about the origin.
struct Rotate<T : ISDF> : ISDF
{
    /// The shape to turn.
    T shape;
    /// Degrees about x, then y, then z.
    [Rotation] [Range(-180, 180)] float3 angles = float3(0, 0, 0);

    [Differentiable]
    float dist(float3 p)
    {
        return shape.dist(Frame.rotated(angles).toLocal(p));
    }

    override Exactness exactness()
    {
        return shape.exactness();
    }

    override Optional<Bounds> bounds()
    {
        let inner = shape.bounds();
        if (!inner.hasValue || largest(inner.value.high - inner.value.low) >= kInfinity)
            return none;
        let frame = Frame.rotated(angles);
        let center = frame.toWorld(inner.value.low + inner.value.high) / 2;
        let size = inner.value.high - inner.value.low;
        let reach = (abs(frame.x) * size.x + abs(frame.y) * size.y + abs(frame.z) * size.z) / 2;
        return Bounds(center - reach, center + reach);
    }

    override Optional<float> intersect(DRay ray)
    {
        let frame = Frame.rotated(angles);
        return shape.intersect(DRay(frame.toLocal(ray.origin), frame.toLocal(ray.direction)));
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        return shape.coordinates(Frame.rotated(angles).toLocal(p));
    }
}

/// A shape of another size. With unequal factors, distances come out too small, which is safe.
struct Scale<T : ISDF> : ISDF
{
    /// The shape to scale.
    T shape;
    /// The factors along x, y and z.
    [Range(0.3, 2)] [Limits(1e-6, 1e6)] float3 factor = float3(1, 1, 1);

    [Differentiable]
    float dist(float3 p)
    {
        return shape.dist(p / factor) * smaller(factor.x, smaller(factor.y, factor.z));
    }

    override Exactness exactness()
    {
        return all(factor == factor.x) ? shape.exactness() : Exactness.Unknown;
    }

    override Optional<Bounds> bounds()
    {
        if (let inner = shape.bounds())
            return Bounds(inner.low * select(inner.low > -kInfinity, factor, float3(1)),
                          inner.high * select(inner.high < kInfinity, factor, float3(1)));
        return none;
    }

    override Optional<float> intersect(DRay ray)
    {
        let pace = length(ray.direction / factor);
        if (let t = shape.intersect(DRay(ray.origin / factor, ray.direction / (factor * pace))))
            return t < kInfinity ? min(t / pace, kInfinity) : kInfinity;
        return none;
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        return shape.coordinates(p / factor);
    }
}
