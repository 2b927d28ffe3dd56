// Copies of a shape, at a cost that does not grow with their number. Only the copies next to a point are measured, so
// each should keep to its own cell or overlap its neighbours evenly. Otherwise the field jumps, which `check` reports.

import isograd.attributes;
import isograd.math;
import isograd.operators.joints;
import isograd.operators.parts;
import isograd.sdf;
import isograd.shapes.geometry;

/// Copies of a shape in a row, a grid or a block that is centred on the origin.
[MayBeSteep]
struct Repeat<T : ISDF> : ISDF
{
    /// The shape to copy. It should be centred, and no larger than `spacing`.
    T shape;
    /// The distances between copies along x, y and z.
    [Range(1, 3)] [Limits(1e-6, 1e30)] float3 spacing = float3(1.2, 1.2, 1.2);
    /// The numbers of copies along x, y and z; 0 means without end.
    [Range(0, 5)] [Limits(0, 1000000)] int3 count = int3(3, 1, 1);

    [Differentiable]
    float dist(float3 p)
    {
        let copies : GridNeighbors<T> = { shape, spacing, no_diff cellBelow(p), int3(count != 1) };
        return joinParts(copies, p, 0, Joint.Sharp, Combination.Union);
    }

    /// The place of the lowest of the copies around a point, in units of the spacing.
    float3 cellBelow(float3 p)
    {
        let middle = float3(max(count - 1, 0)) / 2;
        let cell = floor(p / spacing + middle);
        return select(count == 0, cell, max(min(cell, float3(count - 2)), 0)) - middle;
    }
}

/// The two, four or eight copies around a point.
struct GridNeighbors<T : ISDF> : IParts
{
    T shape;
    float3 spacing;
    no_diff float3 lowest;
    /// 1 along the axes that have more than one copy.
    int3 repeats;

    int count()
    {
        return 1 << (repeats.x + repeats.y + repeats.z);
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        let corner = (int3(index) >> int3(0, repeats.x, repeats.x + repeats.y)) & repeats;
        return shape.dist(p - spacing * (lowest + float3(corner)));
    }
}

/// Copies of a shape in a ring around y. The first is on +x.
[MayBeSteep]
struct RepeatRadial<T : ISDF> : ISDF
{
    /// The shape to copy. Its +x points away from the axis.
    T shape;
    /// The number of copies.
    [Range(2, 8)] [Limits(1, 1000000)] int count = 6;
    /// How far each copy is moved from the axis.
    [Range(1, 3)] [Limits(0, 1e30)] float radius = 1.2;

    [Differentiable]
    float dist(float3 p)
    {
        let copies : RingNeighbors<T> = { shape, radius, no_diff floor(no_diff sectorOf(p.xz, count)), count };
        return joinParts(copies, p, 0, Joint.Sharp, Combination.Union);
    }
}

/// The copies on both sides of a point.
struct RingNeighbors<T : ISDF> : IParts
{
    T shape;
    float radius;
    no_diff float first;
    int copies;

    int count()
    {
        return 2;
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        let q = turned(p.xz, (first + index) * (-2 * kPi / copies));
        return shape.dist(float3(q.x - radius, p.y, q.y));
    }
}
