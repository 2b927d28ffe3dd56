// Shapes with flat faces.

import isograd.attributes;
import isograd.math;
import isograd.profiles.polygons;
import isograd.sdf;
import isograd.shapes.geometry;

/// A box with round edges.
struct RoundedBox : ISDF
{
    /// The full sizes along x, y and z.
    [Range(0.4, 2)] [Limits(0, 1e30)] float3 size = float3(1, 1, 1);
    /// The radius of the edges, which takes nothing from the sizes.
    [Range(0, 0.2)] [Limits(0, 1e30)] float rounding = 0.12;

    [Differentiable]
    float dist(float3 p)
    {
        return cornerDistance(fold(p) - size / 2 + rounding) - rounding;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// The twelve edges of a box, as square bars.
struct BoxFrame : ISDF
{
    /// The full outer sizes along x, y and z.
    [Range(0.4, 2)] [Limits(0, 1e30)] float3 size = float3(1, 1, 1);
    /// The width of a bar.
    [Range(0.02, 0.2)] [Limits(0, 1e30)] float thickness = 0.12;

    [Differentiable]
    float dist(float3 p)
    {
        // The nearest bar runs along the axis in which the point is deepest inside the box.
        let q = ascending(fold(p) - size / 2);
        return cornerDistance(float3(q.x, fold(q.yz + thickness / 2) - thickness / 2));
    }

    override Exactness exactness()
    {
        return Exactness.Outside;
    }
}

/// A prism along y over a regular polygon: triangular, hexagonal, octagonal or any other. One side faces +z.
struct Prism : ISDF
{
    /// The number of sides.
    [Range(3, 12)] [Limits(3, 1000)] int sides = 6;
    /// The distance from the axis to an edge.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.6;
    /// The distance between the ends.
    [Range(0.1, 2)] [Limits(0, 1e30)] float height = 0.6;

    [Differentiable]
    float dist(float3 p)
    {
        let section : RegularPolygon = { sides, radius };
        return extruded(section.dist(float2(p.x, -p.z)), p.y, height);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A plate in the xy plane, shaped as a rhombus with round corners.
struct Rhombus : ISDF
{
    /// The full lengths of the diagonals, before rounding.
    [Range(0.1, 2)] [Limits(0, 1e30)] float2 size = float2(0.7, 1.1);
    /// The radius of the corners, which adds to the size.
    [Range(0, 0.3)] [Limits(0, 1e30)] float rounding = 0.1;
    /// The size along z.
    [Range(0.05, 1)] [Limits(0, 1e30)] float depth = 0.25;

    [Differentiable]
    float dist(float3 p)
    {
        let section : Diamond = { size };
        return extruded(section.dist(p.xy) - rounding, p.z, depth);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A square pyramid that points up. The origin is halfway up.
struct Pyramid : ISDF
{
    /// The length of a side of the base.
    [Range(0.1, 2)] [Limits(1e-6, 1e30)] float base = 1;
    /// The distance from the base to the tip.
    [Range(0.1, 2)] [Limits(1e-6, 1e30)] float height = 1;

    [Differentiable]
    float dist(float3 p)
    {
        // By symmetry the face towards +x is the nearest. `q` counts from the middle of its lower edge.
        let ground = fold(p.xz);
        let sorted = select(ground.x < ground.y, ground.yx, ground);
        let q = float2(sorted.x - base / 2, p.y + height / 2);
        let slant = norm(float2(base / 2, height));
        let uphill = float2(-base / 2, height) * (1 / slant);
        let across = dot(q, float2(uphill.y, -uphill.x));

        let face : Trapezoid = { base, 0, slant };
        let beyond = face.dist(float2(sorted.y, dot(q, uphill) - slant / 2));
        let toFace = select(beyond > 0, norm(float2(across, beyond)), across);
        return select(q.x <= 0 && across <= 0, larger(across, -q.y), toFace);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// The regular solid with eight faces. Its corners are on the axes.
struct Octahedron : ISDF
{
    /// The distance from the centre to a corner.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.7;

    [Differentiable]
    float dist(float3 p)
    {
        // By symmetry the corner on +z is the nearest, and the edge from there to +y. `q` counts from that corner.
        let q = ascending(fold(p)) - float3(0, 0, radius);
        let edge : EdgeOffset = { (q.y + q.z - 2 * q.x) * rsqrt(6.0), (q.z - q.y) * rsqrt(2.0) };
        let face : EdgeOffset = { (q.x + q.y + q.z) * rsqrt(3.0), edge.dist() };
        return face.dist();
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

// The other regular solids give the distance to the farthest plane of a face, which is too small beside an edge.

/// The regular solid with four faces. Its corners are alternate corners of a cube.
struct Tetrahedron : ISDF
{
    /// The distance from the centre to a corner.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.8;

    [Differentiable]
    float dist(float3 p)
    {
        return larger(fold(p.x + p.z) - p.y, fold(p.x - p.z) + p.y) * rsqrt(3.0) - radius / 3;
    }
}

static const float kGoldenRatio = 1.61803398875;

/// The farthest that a point lies along the twelve directions (0, +-a, +-b) and their cyclic shifts.
[Differentiable]
float farthestAlongTwelve(float3 p, no_diff float a, no_diff float b)
{
    let along = (a * fold(p) + b * fold(p.yzx)) * rsqrt(a * a + b * b);
    return larger(along.x, larger(along.y, along.z));
}

/// The regular solid with twelve faces.
struct Dodecahedron : ISDF
{
    /// The distance from the centre to a corner.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.65;

    [Differentiable]
    float dist(float3 p)
    {
        let facePerCorner = 0.79465447;
        return farthestAlongTwelve(p, kGoldenRatio, 1) - facePerCorner * radius;
    }
}

/// The regular solid with twenty faces.
struct Icosahedron : ISDF
{
    /// The distance from the centre to a corner.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.65;

    [Differentiable]
    float dist(float3 p)
    {
        let facePerCorner = 0.79465447;
        let diagonal = dot(fold(p), float3(rsqrt(3.0)));
        return larger(diagonal, farthestAlongTwelve(p, 1 / kGoldenRatio, kGoldenRatio)) - facePerCorner * radius;
    }
}

#define ANCHORS_OF_shapes_faceted
#include "isograd/anchors.slangh"
