// Plane figures with straight sides.

import isograd.attributes;
import isograd.math;
import isograd.sdf;
import isograd.shapes.geometry;

/// A rectangle with its sides along the axes.
struct Rectangle : IProfile
{
    /// The full lengths of the sides.
    [Range(0.1, 2)] [Limits(0, 1e30)] float2 size = float2(1, 0.6);

    [Differentiable]
    float dist(float2 p)
    {
        return cornerDistance(fold(p) - size / 2);
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A rhombus with its corners on the axes.
struct Diamond : IProfile
{
    /// The full lengths of the diagonals.
    [Range(0.1, 2)] [Limits(0, 1e30)] float2 size = float2(0.8, 1.2);

    [Differentiable]
    float dist(float2 p)
    {
        return EdgeOffset.of(fold(p), float2(size.x / 2, 0), float2(0, size.y / 2)).dist();
    }
}

/// A trapezoid that is symmetric about y, or a triangle if one width is 0.
struct Trapezoid : IProfile
{
    /// The width of the lower side.
    [Range(0.1, 2)] [Limits(0, 1e30)] float bottom = 1;
    /// The width of the upper side.
    [Range(0, 2)] [Limits(0, 1e30)] float top = 0.5;
    /// The distance between those sides.
    [Range(0.1, 2)] [Limits(0, 1e30)] float height = 0.8;

    [Differentiable]
    float dist(float2 p)
    {
        let x = fold(p.x);
        let side = EdgeOffset.of(float2(x, p.y), float2(bottom, -height) / 2, float2(top, height) / 2);
        let end : EdgeOffset = { fold(p.y) - height / 2, x - select(p.y < 0, bottom, top) / 2 };
        return EdgeOffset.convex(end, side);
    }
}

/// A polygon with equal sides and angles. One side is at the bottom.
struct RegularPolygon : IProfile
{
    /// The number of sides.
    [Range(3, 12)] [Limits(3, 1000)] int sides = 6;
    /// The distance from the centre to a corner.
    [Range(0.1, 2)] [Limits(0, 1e30)] float radius = 0.6;

    [Differentiable]
    float dist(float2 p)
    {
        let q = foldedIntoWedge(float2(-p.y, p.x), sides) - turned(float2(radius, 0), kPi / sides);
        let side : EdgeOffset = { q.x, q.y };
        return side.dist();
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// A star with one tip on +y.
struct Star : IProfile
{
    /// The number of tips.
    [Range(3, 12)] [Limits(2, 1000)] int tips = 5;
    /// The distance from the centre to a tip.
    [Range(0.5, 2)] [Limits(0, 1e30)] float outer = 0.7;
    /// The distance from the centre to a notch.
    [Range(0.1, 1)] [Limits(0, 1e30)] float inner = 0.3;

    [Differentiable]
    float dist(float2 p)
    {
        let notch = turned(float2(inner, 0), kPi / tips);
        return EdgeOffset.of(foldedIntoWedge(p.yx, tips), float2(outer, 0), notch).dist();
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// Any polygon of up to 32 corners, convex or not.
struct Polygon : IProfile
{
    /// The corners, in either order around the figure. The outline must not cross itself.
    [Position] [LengthIn("count")]
    float2 points[32] = { float2(-0.6, -0.5), float2(0.6, -0.5), float2(0.6, 0.5), float2(0, 0), float2(-0.6, 0.5) };
    /// The number of corners. A scene sets it by the length of `points`.
    [Limits(3, 32)] int count = 5;

    /// The search for the nearest edge stays out of the derivative, which that edge alone decides.
    [Differentiable]
    float dist(float2 p)
    {
        let nearest = no_diff nearestEdge(p);
        return nearest.sign * EdgeOffset.of(p, points[nearest.start], points[nearest.end]).dist();
    }

    struct Edge
    {
        int start;
        int end;
        /// -1 if the figure lies on the edge's right.
        float sign;
    }

    Edge nearestEdge(float2 p)
    {
        Edge nearest = { 0, 0, 1 };
        var least = kInfinity;
        var inside = false;
        var area = 0.0;
        var previous = count - 1;
        var start = points[previous];
        for (int i = 0; i < count; ++i)
        {
            let end = points[i];
            let offset = EdgeOffset.of(p, start, end);
            let d = offset.dist();
            if (abs(d) < abs(least) && any(start != end))
            {
                least = d;
                nearest = { previous, i, 1 };
            }
            // Counts the edges that a ray towards +x crosses.
            if ((start.y > p.y) != (end.y > p.y) && (offset.across < 0) == (end.y > start.y))
                inside = !inside;
            area += (start.x - end.x) * (start.y + end.y);
            previous = i;
            start = end;
        }
        // On the outline rounding decides that count, so the direction of drawing says which side is out.
        let onOutline = least * least <= 1e-12 * abs(area);
        nearest.sign = (onOutline ? area >= 0 : inside == (least < 0)) ? 1 : -1;
        return nearest;
    }
}

#define ANCHORS_OF_profiles_polygons
#include "isograd/anchors.slangh"
