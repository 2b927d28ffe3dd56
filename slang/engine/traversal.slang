// Walking the bounding volume hierarchy.

import isograd;
import engine.tables;

/// Something that travels along a ray and can tell which boxes it touches.
interface IProbe
{
    bool touches(Node node);
}

/// Hands out the objects whose boxes a probe touches, roughly nearest first.
struct Walk
{
    uint node;
    uint end;

    static Walk along(float3 direction)
    {
        // As in `reciprocal`, a component that is all but zero counts as positive.
        let bits = select(direction <= -1e-20, uint3(1, 2, 4), uint3(0));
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

/// A ray with a margin that grows by `spread` for each unit of length.
struct Beam : IProbe
{
    float3 origin;
    /// The reciprocal slopes of the cone's lower and upper side along each axis.
    float3 perLower;
    float3 perUpper;
    Span reach;

    static Beam around(DRay ray, float spread, Span reach)
    {
        return { ray.origin, reciprocal(ray.direction - spread), reciprocal(ray.direction + spread), reach };
    }

    /// Where its lower side is under the box's top, and its upper side is over the box's bottom.
    Span clip(Bounds box)
    {
        let underTop = (box.high - origin) * perLower;
        let overBottom = (box.low - origin) * perUpper;
        let from = max(select(perLower < 0, underTop, float3(0)), select(perUpper > 0, overBottom, float3(0)));
        let to = min(select(perLower > 0, underTop, float3(kInfinity)),
                     select(perUpper < 0, overBottom, float3(kInfinity)));
        return { max(reach.near, largest(from)), min(reach.far, smallest(to)) };
    }

    bool touches(Node node)
    {
        return !clip(node.box()).isEmpty();
    }
}
