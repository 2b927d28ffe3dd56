// Where a ray meets a mesh. No ray slips between two faces (Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection", 2013).

import isograd.frame;
import isograd.math;
import isograd.ray;
import isograd.triangles.tree;

struct TriangleHit
{
    /// `kInfinity` for a miss.
    float t;
    uint face;
    int steps;
}

extension MeshFace
{
    /// The t at which a ray passes through, or one that is not positive. `across` is a frame around its direction.
    float crossing(DRay ray, Frame across)
    {
        // Faces that share an edge get the same two products for it. A difference could be fused with one of them.
        let x = float3(dot(a - ray.origin, across.x), dot(b - ray.origin, across.x), dot(c - ray.origin, across.x));
        let y = float3(dot(a - ray.origin, across.y), dot(b - ray.origin, across.y), dot(c - ray.origin, across.y));
        let left = x * y.yzx;
        let right = y * x.yzx;
        return all(left >= right) != all(left <= right) ? dot(a - ray.origin, normal) / dot(ray.direction, normal) : 0;
    }
}

extension TriangleTree
{
    /// The nearest hit before `far`. Any hit before `anyHitBefore` ends the search.
    TriangleHit intersect(DRay ray, float far = kInfinity, float anyHitBefore = 0)
    {
        let across = Frame.around(ray.direction);
        let perDirection = reciprocal(ray.direction);
        // Boxes are as much wider as rounding may hide.
        let slack = 5e-7 * largest(abs(ray.origin)) * abs(perDirection);
        let early = -ray.origin * perDirection - slack;
        let late = -ray.origin * perDirection + slack;
        let front = select(perDirection < 0, uint3(3, 4, 5), uint3(0, 1, 2));
        let back = uint3(3, 5, 7) - front;

        var hit = TriangleHit(far, 0, 0);
        TreeBranch waiting[TreeBranch.kMostWaiting];
        var count = 0;
        var branch = TreeBranch(TreeBranch.kRoot);
        while (true)
        {
            ++hit.steps;
            var isDone = true;
            if (!branch.isLeaf())
            {
                var entry = float4(0);
                var exit = float4(hit.t);
                [ForceUnroll]
                for (int axis = 0; axis < 3; ++axis)
                {
                    entry = max(entry, floats(branch.bits + front[axis]) * perDirection[axis] + early[axis]);
                    exit = min(exit, floats(branch.bits + back[axis]) * perDirection[axis] + late[axis]);
                }
                let branches = branchesOf(branch);
                // The nearest goes first. Sorting the others would cost more than it saves.
                var nearest = kInfinity;
                branch.bits = 0;
                [ForceUnroll]
                for (int i = 0; i < 4; ++i)
                {
                    let isNearest = entry[i] <= exit[i] && entry[i] < nearest;
                    let other = isNearest ? branch.bits : branches[i];
                    if (entry[i] <= exit[i] && other != 0)
                        waiting[count++] = TreeBranch(other);
                    branch.bits = isNearest ? branches[i] : branch.bits;
                    nearest = isNearest ? entry[i] : nearest;
                }
                isDone = branch.bits == 0;
            }
            else
            {
                let t = cornersAt(branch.firstFace()).crossing(ray, across);
                if (t > 0 && t < hit.t)
                {
                    hit = { t, branch.firstFace(), hit.steps };
                    if (t < anyHitBefore)
                        break;
                }
                isDone = !branch.hasMoreFaces();
                branch = branch.laterFaces();
            }
            if (isDone)
            {
                if (count == 0)
                    break;
                branch = waiting[--count];
            }
        }
        return { hit.face != 0 ? hit.t : kInfinity, hit.face, hit.steps };
    }
}
