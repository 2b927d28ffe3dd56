// Walking the bounding volume hierarchy.

import isograd;
import engine.scene.options;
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
struct BvhTraversal
{
    int node;
    /// That of the last object that was handed out.
    int leaf = kNoNode;

    static BvhTraversal along(float3 direction)
    {
        let bits = select(isBackwards(direction), uint3(1, 2, 4), uint3(0));
        let octant = bits.x | bits.y | bits.z;
        return { int(octant * sceneHeader[0].nodeCount) };
    }

    /// `kNoObject` when there are no more. Threads wait for each other at the end of this loop, and so do the costly
    /// work on their objects together.
    [mutating]
    int next<P : IProbe>(P probe)
    {
        var link = node;
        while (link >= 0)
        {
            let box = nodes[link];
            leaf = link;
            node = box.skip;
            link = probe.touches(box) ? box.enter : box.skip;
        }
        // Only a loop that was cut short ends at a node.
        return kNeedsLoopGuard && link >= 0 ? kNoObject : Node.objectOf(link);
    }
}

struct PointProbe : IProbe
{
    float3 point;
    float reach;

    bool touches(Node node)
    {
        return all(point + reach >= node.box().low) && all(point - reach <= node.box().high);
    }
}

// The bits of the greatest and of the least t, for a `bound` that is not negative. Such floats have the order of their
// bits, and some GPUs compare three integers at once. A result that is negative has only its sign right.

int latest(float3 t, float bound)
{
    return max(max(max(asint(t.x), asint(t.y)), asint(t.z)), asint(bound));
}

int earliest(float3 t, float bound)
{
    return min(min(min(asint(t.x), asint(t.y)), asint(t.z)), asint(bound));
}

/// A ray without thickness, up to `far`.
struct RayProbe : IProbe
{
    float3 invDirection;
    /// The t at which it crosses the planes through the world's origin.
    float3 atZero;
    float far;

    static RayProbe along(DRay ray, float far)
    {
        let invDirection = reciprocal(ray.direction);
        return { invDirection, -ray.origin * invDirection, far };
    }

    bool touches(Node node)
    {
        let entry = latest(node.front * invDirection + atZero, 0);
        // Rounding must not lose a thin box that is seen from afar.
        return entry <= earliest(node.back * invDirection + atZero, far) + 16;
    }
}

/// The t at which something that moves along a line crosses planes across each axis.
struct SlabDistances
{
    float3 invDirection;
    float3 atZero;

    /// Along the axes that are not `isUsed`, it is always `otherwise`.
    static SlabDistances of(float3 origin, float3 invDirection, bool3 isUsed, float otherwise)
    {
        return { select(isUsed, invDirection, float3(0)), select(isUsed, -origin * invDirection, float3(otherwise)) };
    }

    float3 at(float3 planes)
    {
        return planes * invDirection + atZero;
    }
}

/// A ray with a margin that grows by `spread` for each unit of length. Along each axis, the cone's leading side reaches
/// a box's front. Its trailing side leaves the back behind or, if it moves backwards, reaches a box that lies behind.
struct ConeProbe : IProbe
{
    SlabDistances leading;
    SlabDistances trailing;
    SlabDistances backwards;
    Span reach;

    static ConeProbe around(DRay ray, float spread, Span reach)
    {
        let lead = select(isBackwards(ray.direction), float3(-spread), float3(spread));
        let invTrailing = reciprocal(ray.direction - lead);
        let follows = invTrailing * lead > 0;
        return { SlabDistances.of(ray.origin, 1 / (ray.direction + lead), bool3(true), 0),
                 SlabDistances.of(ray.origin, invTrailing, follows, kInfinity),
                 SlabDistances.of(ray.origin, invTrailing, !follows, 0), reach };
    }

    Span clip(Node node)
    {
        return { max(reach.near, largest(max(leading.at(node.front), backwards.at(node.back)))),
                 min(reach.far, smallest(trailing.at(node.back))) };
    }

    bool touches(Node node)
    {
        let entry = latest(backwards.at(node.back), asfloat(latest(leading.at(node.front), reach.near)));
        return entry <= earliest(trailing.at(node.back), reach.far);
    }
}
