// Walking the bounding volume hierarchy.

import isograd;
import engine.scene.tables;

/// Something that travels along a ray and can tell which boxes it touches.
interface IProbe
{
    bool touches(Node node);
}

/// As in `reciprocal`, a component that is all but zero counts as positive.
bool3 isBackwards(float3 direction)
{
    return direction <= -1e-20;
}

/// Hands out the objects whose boxes a probe touches, roughly nearest first.
struct Walk
{
    uint node;
    uint end;

    static Walk along(float3 direction)
    {
        let bits = select(isBackwards(direction), uint3(1, 2, 4), uint3(0));
        let octant = bits.x | bits.y | bits.z;
        let count = sceneHeader[0].nodeCount;
        return { octant * count, (octant + 1) * count };
    }

    /// `kNoObject` when there are no more. Threads wait for each other at the end of this loop, and so do the costly
    /// work on their objects together.
    [mutating]
    int next<P : IProbe>(P probe)
    {
        var object = kNoObject;
        while (object == kNoObject && node < end)
        {
            let box = nodes[node];
            let isTouched = probe.touches(box);
            node = isTouched ? node + 1 : box.skip;
            object = isTouched ? box.object : kNoObject;
        }
        return object;
    }
}

/// A ray without thickness, up to `far`.
struct Line : IProbe
{
    float3 perDirection;
    /// The t at which it crosses the planes through the world's origin.
    float3 atZero;
    float far;

    static Line along(DRay ray, float far)
    {
        let perDirection = reciprocal(ray.direction);
        return { perDirection, -ray.origin * perDirection, far };
    }

    bool touches(Node node)
    {
        let entry = max(largest(node.front * perDirection + atZero), 0);
        let exit = min(smallest(node.back * perDirection + atZero), far);
        // Rounding must not lose a thin box that is seen from afar.
        return entry <= exit * 1.000001;
    }
}

/// The t at which something that moves along a line crosses planes across each axis.
struct Crossings
{
    float3 perUnit;
    float3 atZero;

    /// Along the axes that are not `isUsed`, it is always `otherwise`.
    static Crossings of(float3 origin, float3 perDirection, bool3 isUsed, float otherwise)
    {
        return { select(isUsed, perDirection, float3(0)), select(isUsed, -origin * perDirection, float3(otherwise)) };
    }

    float3 at(float3 planes)
    {
        return planes * perUnit + atZero;
    }
}

/// A ray with a margin that grows by `spread` for each unit of length. Along each axis, the cone's leading side reaches
/// a box's front. Its trailing side leaves the back behind or, if it moves backwards, reaches a box that lies behind.
struct Beam : IProbe
{
    Crossings leading;
    Crossings trailing;
    Crossings backwards;
    Span reach;

    static Beam around(DRay ray, float spread, Span reach)
    {
        let lead = select(isBackwards(ray.direction), float3(-spread), float3(spread));
        let perTrailing = reciprocal(ray.direction - lead);
        let follows = perTrailing * lead > 0;
        return { Crossings.of(ray.origin, 1 / (ray.direction + lead), bool3(true), 0),
                 Crossings.of(ray.origin, perTrailing, follows, kInfinity),
                 Crossings.of(ray.origin, perTrailing, !follows, 0), reach };
    }

    Span clip(Node node)
    {
        return { max(reach.near, largest(max(leading.at(node.front), backwards.at(node.back)))),
                 min(reach.far, smallest(trailing.at(node.back))) };
    }

    bool touches(Node node)
    {
        return !clip(node).isEmpty();
    }
}
