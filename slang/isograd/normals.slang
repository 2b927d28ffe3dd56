// Three ways to a shape's gradient, and the normal that follows from it.

import isograd.math;
import isograd.sdf;

enum NormalMethod
{
    Autodiff,
    Forward,
    Differences,
}

// Slang cannot differentiate a method directly, only a free function that calls it.
[Differentiable]
float distanceAt<T : ISDF>(no_diff T shape, float3 p)
{
    return shape.dist(p);
}

/// One reverse pass.
float3 reverseGradient<T : ISDF>(T shape, float3 p)
{
    var pair = diffPair(p);
    bwd_diff(distanceAt<T>)(shape, pair, 1.0);
    return pair.d;
}

/// Three forward passes.
float3 forwardGradient<T : ISDF>(T shape, float3 p)
{
    return float3(fwd_diff(distanceAt<T>)(shape, diffPair(p, float3(1, 0, 0))).d,
                  fwd_diff(distanceAt<T>)(shape, diffPair(p, float3(0, 1, 0))).d,
                  fwd_diff(distanceAt<T>)(shape, diffPair(p, float3(0, 0, 1))).d);
}

/// Six distances, `step` to either side along each axis.
float3 differenceGradient<T : ISDF>(T shape, float3 p, float step)
{
    var gradient = float3(0);
    for (int axis = 0; axis < 3; ++axis)
    {
        let along = select(int3(0, 1, 2) == axis, float3(1), float3(0));
        gradient += along * (shape.dist(p + step * along) - shape.dist(p - step * along));
    }
    return gradient / (2 * step);
}

/// `step` serves differences only; a thousandth of the shape's size suits floats.
float3 gradientOf<T : ISDF>(T shape, float3 p, NormalMethod method = NormalMethod.Autodiff, float step = 1e-3)
{
    if (method == NormalMethod.Forward)
        return forwardGradient(shape, p);
    if (method == NormalMethod.Differences)
        return differenceGradient(shape, p, step);
    return reverseGradient(shape, p);
}

/// A gradient's direction, or `fallback` where it has none, as at a tip or on an axis.
float3 directionOr(float3 gradient, float3 fallback)
{
    let squared = dot(gradient, gradient);
    return isFinite(squared) && squared > kTinySquare ? gradient * rsqrt(squared) : fallback;
}

/// The unit normal that points out of the solid. It is finite everywhere.
float3 normalOf<T : ISDF>(T shape, float3 p, NormalMethod method = NormalMethod.Autodiff, float step = 1e-3)
{
    return directionOr(gradientOf(shape, p, method, step), directionOr(p, float3(0, 1, 0)));
}
