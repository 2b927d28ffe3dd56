// Where a scene's meshes are, as host/program/device_meshes.cpp keeps them.

import isograd.triangles;

StructuredBuffer<Triangles> meshes;

export uint4 meshQuad(uint2 address, uint index)
{
    let quad = spirv_asm { result:$$uint4* = OpBitcast $address } + index;
    return spirv_asm { result:$$uint4 = OpLoad $quad Aligned 16 };
}

/// Each thread has its own.
static bool isTakingShadingNormals = false;

export bool wantsShadingNormals()
{
    return isTakingShadingNormals;
}
