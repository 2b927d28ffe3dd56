// A mesh in a bounding volume hierarchy with four branches to a node, as host/geometry/packed_mesh.cpp lays it out.
// All is counted in quads of four words, and a face is named by its first quad.
//
//     header   the box's low corner and whether it is closed; its high corner and whether it has coordinates;
//              five quads of zeros; the first face and the number of faces
//     node     a quad for each of these, with a word for each branch: `NodeRow`
//     face     three corners, with the unit normal in their fourth words; the quads of its vertices
//     vertex   the normal and u; the colour and v

import isograd.bounds;
import isograd.math;

// The library has no bindings, so a program that uses meshes links this in.
extern uint4 meshQuad(uint2 address, uint index);

/// For a program in which a face may be any number. In place of one that the tree lacks it gives 0, which can be read.
extern uint checkedFace(TriangleTree tree, uint face)
{
    return face;
}

/// Vectors take three rows. From `Center` on, they describe a disc with a thickness that holds the branch's faces.
enum NodeRow : uint
{
    Low = 0,
    High = 3,
    Branch = 6,
    Center = 7,
    Radius = 10,
    Normal = 11,
    Height = 14,
    /// Of the faces, as they are seen along the normal.
    Area = 15,
}

/// A node, or a leaf's faces: then the top bit is set, and the next two count all but the first. 0 is nothing.
struct TreeBranch
{
    uint bits;

    static const uint kRoot = 8;
    /// Three for each level of the deepest tree.
    static const int kMostWaiting = 64;
    /// The sorting key of a branch that is not to be visited. Others have their place in the node in their last bits.
    static const uint kPassedOver = ~0u;

    bool isLeaf()
    {
        return bits >> 31 != 0;
    }

    uint firstFace()
    {
        return bits & 0x1fffffff;
    }

    bool hasMoreFaces()
    {
        return (bits >> 29 & 3) != 0;
    }

    TreeBranch laterFaces()
    {
        return { bits + 4 - (1 << 29) };
    }

    static TreeBranch ofKey(uint4 branches, uint key)
    {
        let pair = (key & 2) == 0 ? branches.xy : branches.zw;
        return { (key & 1) == 0 ? pair.x : pair.y };
    }

    static uint4 sorted(uint4 keys)
    {
        let low = min(keys.xz, keys.yw);
        let high = max(keys.xz, keys.yw);
        let middle = uint2(max(low.x, low.y), min(high.x, high.y));
        return uint4(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
    }
}

struct MeshFace
{
    float3 a;
    float3 b;
    float3 c;
    float3 normal;
}

/// What a face's vertices hold, spread over its plane.
struct FaceAttributes
{
    float3 origin;
    /// The gradients of the second and third vertices' weights.
    float3 towardsB;
    float3 towardsC;
    float4 normalAndU[3];
    float4 colorAndV[3];

    [Differentiable]
    float3 weightsAt(float3 p)
    {
        let weights = float2(dot(p - origin, towardsB), dot(p - origin, towardsC));
        return float3(1 - weights.x - weights.y, weights.x, weights.y);
    }

    /// Of unit length, or zero.
    [Differentiable]
    float3 normalAt(float3 p)
    {
        let w = weightsAt(p);
        return unit(w.x * normalAndU[0].xyz + w.y * normalAndU[1].xyz + w.z * normalAndU[2].xyz);
    }

    [Differentiable]
    float3 colorAt(float3 p)
    {
        let w = weightsAt(p);
        return w.x * colorAndV[0].xyz + w.y * colorAndV[1].xyz + w.z * colorAndV[2].xyz;
    }

    /// They are 0 in the middle of a picture, so that an `ImageTexture` of size 1 fits.
    [Differentiable]
    float2 coordinatesAt(float3 p)
    {
        let w = weightsAt(p);
        return float2(dot(w, float3(normalAndU[0].w, normalAndU[1].w, normalAndU[2].w)),
                      dot(w, float3(colorAndV[0].w, colorAndV[1].w, colorAndV[2].w)));
    }
}

struct TriangleTree
{
    uint2 address;

    float4 floats(uint quad)
    {
        return asfloat(meshQuad(address, quad));
    }

    float4 row(TreeBranch node, NodeRow name, uint axis = 0)
    {
        return floats(node.bits + uint(name) + axis);
    }

    uint4 branchesOf(TreeBranch node)
    {
        return meshQuad(address, node.bits + uint(NodeRow.Branch));
    }

    Bounds bounds()
    {
        return { floats(0).xyz, floats(1).xyz };
    }

    bool isClosed()
    {
        return meshQuad(address, 0).w != 0;
    }

    bool hasCoordinates()
    {
        return meshQuad(address, 1).w != 0;
    }

    bool hasFace(uint face)
    {
        let faces = meshQuad(address, 7);
        return (face - faces.x) % 4 == 0 && (face - faces.x) / 4 < faces.y;
    }

    MeshFace faceAt(uint face)
    {
        return cornersAt(checkedFace(this, face));
    }

    /// The same, for a face that a leaf has just named.
    MeshFace cornersAt(uint face)
    {
        let a = floats(face);
        let b = floats(face + 1);
        let c = floats(face + 2);
        return { a.xyz, b.xyz, c.xyz, float3(a.w, b.w, c.w) };
    }

    FaceAttributes attributesOf(uint face)
    {
        face = checkedFace(this, face);
        let corners = cornersAt(face);
        let toB = corners.b - corners.a;
        let toC = corners.c - corners.a;
        let across = corners.normal / max(dot(cross(toB, toC), corners.normal), 1e-30);
        let at = meshQuad(address, face + 3);
        return { corners.a, cross(toC, across), cross(across, toB), { floats(at.x), floats(at.y), floats(at.z) },
                 { floats(at.x + 1), floats(at.y + 1), floats(at.z + 1) } };
    }
}

#define ANCHORS_OF_triangles_tree
#include "isograd/anchors.slangh"
