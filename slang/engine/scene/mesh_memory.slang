// Where a scene's meshes are, as host/program/device_meshes.cpp keeps them.

import isograd.triangles;
import engine.scene.options;

StructuredBuffer<Triangles> meshes;

export uint4 meshQuad(uint2 address, uint index)
{
    let quad = spirv_asm { result:$$uint4* = OpBitcast $address } + index;
    return spirv_asm { result:$$uint4 = OpLoad $quad Aligned 16 };
}

// A thread that was cut short may ask for any mesh and any face; see engine/dispatch/loop_limit.slang. A walk from the
// root of a real mesh stays inside it, so its many reads need no check.

Triangles meshAt(uint index)
{
    if (kNeedsLoopGuard && all(meshes[index].surface.address == 0))
        index = 0;
    return meshes[index];
}

export uint checkedFace(TriangleTree tree, uint face)
{
    if (kNeedsLoopGuard && !tree.hasFace(face))
        return 0;
    return face;
}

/// Each thread has its own.
static bool isTakingShadingNormals = false;

export bool wantsShadingNormals()
{
    return isTakingShadingNormals;
}
