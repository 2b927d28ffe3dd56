// The distance to a mesh. One walk finds the nearest point and, for the sign, the winding number (Barill, Dickson,
// Schmidt, Levin and Jacobson, "Fast Winding Numbers for Soups and Clouds", 2018).

import isograd.bounds;
import isograd.math;
import isograd.triangles.tree;

struct NearestFace
{
    float distance;
    float3 gradient;
    float3 point;
    uint face;
}

extension MeshFace
{
    MeshFace seenFrom(float3 p)
    {
        return { a - p, b - p, c - p, normal };
    }

    /// Whether the origin lies straight before or behind it.
    bool facesOrigin()
    {
        return min(dot(cross(a, b - a), normal), min(dot(cross(b, c - b), normal), dot(cross(c, a - c), normal))) > 0;
    }

    static float3 nearestOnEdge(float3 from, float3 to)
    {
        return from + (to - from) * saturate(dot(from, from - to) / max(dot(to - from, to - from), kTinySquare));
    }

    float3 nearestToOrigin()
    {
        let first = nearestOnEdge(a, b);
        let second = nearestOnEdge(b, c);
        let third = nearestOnEdge(c, a);
        let nearer = dot(first, first) < dot(second, second) ? first : second;
        return facesOrigin() ? normal * dot(a, normal) : dot(nearer, nearer) < dot(third, third) ? nearer : third;
    }

    /// At the origin, by Van Oosterom and Strackee's formula. It is positive from behind.
    float solidAngle()
    {
        let lengths = sqrt(float3(dot(a, a), dot(b, b), dot(c, c)));
        return 2 * atan2(dot(a, cross(b - a, c - a)),
                         lengths.x * lengths.y * lengths.z + dot(lengths, float3(dot(b, c), dot(c, a), dot(a, b))));
    }
}

/// The four branches of a node, as a point sees them.
struct BranchView
{
    /// No more than the squared distance to any of their faces.
    float4 squaredGap;
    /// Those that are far enough to count as dipoles, and the solid angles that they then have.
    bool4 isFar;
    float4 solidAngle;

    static BranchView of(TriangleTree tree, TreeBranch node, float3 p)
    {
        var toBox = float4(0);
        var toCenter = float4(0);
        var along = float4(0);
        [ForceUnroll]
        for (int axis = 0; axis < 3; ++axis)
        {
            let outside = max(tree.row(node, NodeRow.Low, axis) - p[axis],
                              p[axis] - tree.row(node, NodeRow.High, axis));
            let offset = tree.row(node, NodeRow.Center, axis) - p[axis];
            toBox += max(outside, 0) * max(outside, 0);
            toCenter += offset * offset;
            along += offset * tree.row(node, NodeRow.Normal, axis);
        }
        // Far from a slanting surface, many boxes are nearer than it is, but few discs.
        let radius = tree.row(node, NodeRow.Radius);
        let above = max(abs(along) - tree.row(node, NodeRow.Height), 0);
        let beside = max(sqrt(max(toCenter - along * along, 0)) - radius, 0);
        return { max(toBox, above * above + beside * beside), toCenter > 4 * radius * radius,
                 tree.row(node, NodeRow.Area) / toCenter * along * rsqrt(toCenter) };
    }
}

extension TriangleTree
{
    /// With `kIsSigned`, the distance is negative where the winding number is above a half.
    NearestFace nearest<let kIsSigned : bool>(float3 p)
    {
        // A key has a branch's squared gap, this bit if its solid angle is still owed, and its place in the node.
        let kOwesAngle = 4u;
        TreeBranch waiting[TreeBranch.kMostWaiting];
        uint keys[TreeBranch.kMostWaiting];
        var count = 0;
        var branch = TreeBranch(TreeBranch.kRoot);
        var key = kIsSigned && bounds().distanceTo(p) == 0 ? kOwesAngle : 0;
        var least = 1e38;
        var face = 0u;
        var angle = 0.0;
        while (true)
        {
            let owesAngle = kIsSigned && (key & kOwesAngle) != 0;
            var isDone = true;
            if ((owesAngle || asfloat(key) < least) && !branch.isLeaf())
            {
                let view = BranchView.of(this, branch, p);
                let branches = branchesOf(branch);
                let isUsed = branches != 0;
                let passesOn = isUsed && !view.isFar && owesAngle;
                angle += dot(select(isUsed && view.isFar && owesAngle, view.solidAngle, float4(0)), float4(1));
                let own = asuint(view.squaredGap) & 0x7ffffff8 | select(passesOn, uint4(4, 5, 6, 7), uint4(0, 1, 2, 3));
                let order = TreeBranch.sorted(
                    select(passesOn || isUsed && view.squaredGap < least, own, uint4(TreeBranch.kPassedOver)));
                [ForceUnroll]
                for (int i = 3; i > 0; --i)
                {
                    if (order[i] != TreeBranch.kPassedOver)
                    {
                        keys[count] = order[i];
                        waiting[count++] = TreeBranch.ofKey(branches, order[i]);
                    }
                }
                key = order.x;
                isDone = key == TreeBranch.kPassedOver;
                branch = TreeBranch.ofKey(branches, key);
            }
            else if (owesAngle || asfloat(key) < least)
            {
                let seen = cornersAt(branch.firstFace()).seenFrom(p);
                let way = seen.nearestToOrigin();
                face = dot(way, way) < least ? branch.firstFace() : face;
                least = min(least, dot(way, way));
                angle += owesAngle ? seen.solidAngle() : 0;
                isDone = !branch.hasMoreFaces();
                branch = branch.laterFaces();
            }
            if (isDone)
            {
                if (count == 0)
                    break;
                branch = waiting[--count];
                key = keys[count];
            }
        }

        let seen = faceAt(face).seenFrom(p);
        let way = seen.nearestToOrigin();
        let side = angle > 2 * kPi ? -1.0 : 1.0;
        // On the surface, rounding is all that the way has left.
        let isOnSurface = kIsSigned && sqrt(least) < 1e-6 * (largest(abs(p)) + largest(abs(seen.a)));
        return { side * sqrt(least), isOnSurface || least < kTinySquare ? seen.normal : way * (-side * rsqrt(least)),
                 p + way, face };
    }
}
