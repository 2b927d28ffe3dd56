// What the built-in shapes are made of. Near a face these return a plain coordinate and not the length of a tiny
// vector, whose direction would be rounding noise. So gradients keep length 1 right up to the surface.

import isograd.bounds;
import isograd.math;

/// The distance from a centre or an axis. Unlike that of `norm`, its gradient has length 1 at zero too: along x.
[ForwardDerivative(radiusOfForward)]
[BackwardDerivative(radiusOfBackward)]
float radiusOf<let N : int>(vector<float, N> v)
{
    return length(v);
}

vector<float, N> radiusGradient<let N : int>(vector<float, N> v)
{
    v[0] = dot(v, v) > kTinySquare ? v[0] : 1;
    return v * rsqrt(dot(v, v));
}

DifferentialPair<float> radiusOfForward<let N : int>(DifferentialPair<vector<float, N>> v)
{
    return diffPair(length(v.p), dot(radiusGradient(v.p), v.d));
}

void radiusOfBackward<let N : int>(inout DifferentialPair<vector<float, N>> v, float incoming)
{
    v = diffPair(v.p, radiusGradient(v.p) * incoming);
}

/// The distance to the overlap of solids whose surfaces meet at right angles, from the distance to each.
[Differentiable]
float cornerDistance(float2 d)
{
    return select(d.x > 0 && d.y > 0, norm(d), larger(d.x, d.y));
}

[Differentiable]
float cornerDistance(float3 d)
{
    let deepest = larger(d.x, larger(d.y, d.z));
    return select(deepest > 0, norm(max(d, 0)), deepest);
}

/// The distance to a plane figure that is drawn out to a length, from the distance to the figure.
[Differentiable]
float extruded(float figure, float along, float length)
{
    return cornerDistance(float2(figure, fold(along) - length / 2));
}

/// Where a point lies in the half plane through the y axis: its distance from the axis, and its height.
[Differentiable]
float2 revolved(float3 p)
{
    return float2(radiusOf(p.xz), p.y);
}

/// Where a point lies relative to an edge or a face.
struct EdgeOffset : IDifferentiable
{
    /// The distance from the edge's line, positive on the outer side.
    float across;
    /// The distance along that line past the nearer end; negative between the ends.
    float beyond;

    /// The outer side is on the right, as for a figure that is drawn anticlockwise.
    [Differentiable]
    static EdgeOffset of(float2 p, float2 start, float2 end)
    {
        // An edge without length still needs a direction.
        let edge = select(all(start == end), float2(0, 1e-9), end - start);
        let length = norm(edge);
        let direction = edge * (1 / length);
        let along = dot(p - start, direction);
        return { dot(p - start, float2(direction.y, -direction.x)), larger(-along, along - length) };
    }

    /// The distance to the edge, with the sign of `across`.
    [Differentiable]
    float dist()
    {
        return select(beyond > 0, select(across < 0, -1.0, 1.0) * norm(float2(across, beyond)), across);
    }

    /// The nearest point of a convex figure is on the edge whose line the point lies farthest outside of.
    [Differentiable]
    static float convex(EdgeOffset a, EdgeOffset b)
    {
        let first = a.across >= b.across;
        let nearest : EdgeOffset = { select(first, a.across, b.across), select(first, a.beyond, b.beyond) };
        return nearest.dist();
    }
}

/// Turns a point anticlockwise about the origin.
[Differentiable]
float2 turned(float2 p, float radians)
{
    let c = cos(radians);
    let s = sin(radians);
    return float2(c * p.x - s * p.y, s * p.x + c * p.y);
}

/// The angle from +x, anticlockwise, in units of a full turn divided by `count`. It is 0 at the origin.
float sectorOf(float2 p, int count)
{
    return all(p == 0) ? 0 : atan2(p.y, p.x) * (count / (2 * kPi));
}

/// Folds the plane like a paper star with `count` points, into the wedge from +x to half a step anticlockwise.
[Differentiable]
float2 foldedIntoWedge(float2 p, int count)
{
    let q = turned(p, no_diff round(no_diff sectorOf(p, count)) * (-2 * kPi / count));
    return float2(q.x, fold(q.y));
}

/// The components in rising order. It swaps them, so that equal ones still keep a derivative each.
[Differentiable]
float3 ascending(float3 v)
{
    v = float3(smaller(v.x, v.y), larger(v.y, v.x), v.z);
    v = float3(v.x, smaller(v.y, v.z), larger(v.z, v.y));
    return float3(smaller(v.x, v.y), larger(v.y, v.x), v.z);
}

/// The stretch of a line that is inside a ball or a disc about the origin. `direction` may have any length.
/// Neither end comes from a difference of large squares (Haines et al., "Precision Improvements for Ray/Sphere
/// Intersection", Ray Tracing Gems, 2019).
Span spanInBall<let N : int>(vector<float, N> origin, vector<float, N> direction, float radius)
{
    let perSquare = 1 / max(dot(direction, direction), 1e-20);
    let middle = -dot(origin, direction) * perSquare;
    let closest = origin + middle * direction;
    let halfSquared = (radius * radius - dot(closest, closest)) * perSquare;
    let outer = middle + (middle < 0 ? -1 : 1) * sqrt(max(halfSquared, kTinySquare));
    let inner = (dot(origin, origin) - radius * radius) * perSquare / outer;
    return { halfSquared > 0 ? min(inner, outer) : kInfinity, max(inner, outer) };
}

/// What `ISDF.intersect` returns for a convex solid that a ray's line is inside of for this stretch.
float firstCrossing(Span inside)
{
    let t = inside.near > 0 ? inside.near : inside.far;
    return inside.near <= inside.far && t > 0 ? t : kInfinity;
}

#define ANCHORS_OF_shapes_geometry
#include "isograd/anchors.slangh"
