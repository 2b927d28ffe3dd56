// Operators that stretch the field. Each divides by its own stretch, which keeps the slope at about 1.

import isograd.attributes;
import isograd.math;
import isograd.sdf;
import isograd.shapes.geometry;

/// A point of a deformation whose stretch grows with the distance from the z axis. If the solid is cut off at a
/// cylinder around that axis, the point is pulled back into it.
struct Confined : IDifferentiable
{
    float3 p;
    /// The distance of `p` from the axis.
    float radius;
    /// The distance of the original point from the cylinder.
    float outside;
    no_diff bool isCut;

    /// A `limit` of 0 cuts nothing.
    [Differentiable]
    static Confined of(float3 p, float limit)
    {
        let radius = radiusOf(p.xy);
        let within = limit > 0 ? smaller(radius, limit) : radius;
        let pull = within < radius ? within / larger(radius, within + 1e-30) : 1;
        return { float3(p.xy * pull, p.z), within, radius - limit, limit > 0 };
    }

    /// Makes a safe distance of `d`, whose slope is at most `stretch` here and `most` at the cut, and grows no faster
    /// than `growth`. The safe distance s solves s * (stretch + growth * s / 2) = d, which allows for that growth.
    /// Without a cut the divisor stops at 4, or the field would level off far away; what that leaves is measured.
    [Differentiable]
    float relaxed(float d, float stretch, float most, float growth)
    {
        let along = (stretch + root(stretch * stretch + 2 * growth * fold(d))) / 2;
        let safe = d / smaller(along, isCut ? most : 4);
        return isCut ? cornerDistance(float2(safe, outside)) : safe;
    }
}

/// The most that a shear of this amount stretches any direction.
[Differentiable]
float shearStretch(float shear)
{
    return (shear + root(shear * shear + 4)) / 2;
}

/// A shape that is wrung about y.
[MayBeSteep]
struct Twist<T : ISDF> : ISDF
{
    /// The shape to twist.
    T shape;
    /// Degrees for each unit of height, anticlockwise as seen from above.
    [Range(-180, 180)] float rate = 90;
    /// If it is not 0, the solid is cut off at this distance from the axis.
    [Range(0, 4)] [Limits(0, 1e30)] float reach = 0;

    [Differentiable]
    float dist(float3 p)
    {
        let k = rate * (kPi / 180);
        let at = Confined.of(p.zxy, reach);
        let d = shape.dist(float3(turned(at.p.xy, -k * p.y), p.y).yzx);
        return at.relaxed(d, shearStretch(fold(k) * at.radius), shearStretch(fold(k) * reach), fold(k));
    }
}

/// A shape whose ends along x are curled towards +y.
[MayBeSteep]
struct Bend<T : ISDF> : ISDF
{
    /// The shape to bend.
    T shape;
    /// Degrees that a point turns about z for each unit of x.
    [Range(-60, 60)] float rate = 40;
    /// If it is not 0, the solid is cut off at this distance from the z axis.
    [Range(0, 4)] [Limits(0, 1e30)] float reach = 0;

    [Differentiable]
    float dist(float3 p)
    {
        let k = rate * (kPi / 180);
        let at = Confined.of(p, reach);
        let d = shape.dist(float3(turned(at.p.xy, -k * at.p.x), p.z));
        return at.relaxed(d, 1 + fold(k) * at.radius, 1 + fold(k) * reach, fold(k));
    }
}

/// A shape with regular bumps and dents.
struct Displace<T : ISDF> : ISDF
{
    /// The shape to roughen.
    T shape;
    /// The height of a bump.
    [Range(0, 0.1)] [Limits(0, 1e30)] float amplitude = 0.04;
    /// The distance from one bump to the next along each axis.
    [Range(0.2, 1)] [Limits(1e-6, 1e30)] float wavelength = 0.35;

    [Differentiable]
    float dist(float3 p)
    {
        let frequency = 2 * kPi / wavelength;
        let waves = sin(p * frequency);
        let d = shape.dist(p);
        // Above the bumps, the distance to their tops allows longer steps.
        return larger((d - amplitude * waves.x * waves.y * waves.z) / (1 + amplitude * frequency), d - amplitude);
    }
}

/// Goes from the distance `a` to the distance `b` as `along` goes from -length / 2 to length / 2.
[Differentiable]
float fadeBetween(float a, float b, float along, float length)
{
    // Clamped, the two differ by at most twice the length, so fading adds at most 2 to the slope.
    let faded = lerp(clamp(a, -length, length), clamp(b, -length, length), saturate(along / length + 0.5));
    return larger(faded / 3, smaller(a, b));
}

/// One shape below and another above, with a gradual change between them.
struct Transition<A : ISDF, B : ISDF> : ISDF
{
    /// The shape below.
    A a;
    /// The shape above.
    B b;
    /// The height of the change, which is centred on y = 0.
    [Range(0.2, 2)] [Limits(1e-6, 1e30)] float length = 0.8;

    [Differentiable]
    float dist(float3 p)
    {
        return fadeBetween(a.dist(p), b.dist(p), p.y, length);
    }
}

#define ANCHORS_OF_operators_deformations
#include "isograd/anchors.slangh"
