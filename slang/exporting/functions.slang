// The functions that `isograd export` writes. The generated module `baked_scene` has these:
//
//     NearestObject nearestObject_(float3 p)
//     BakedPlacement placementOf_(int object)
//     float3 shapeGradient_(int object, float3 p)

import isograd;
import exporting.objects;
import baked_scene;

float exportedDistance(float3 p)
{
    return nearestObject_(p).distance;
}

int exportedObject(float3 p)
{
    return nearestObject_(p).object;
}

float3 exportedGradient(float3 p)
{
    let object = exportedObject(p);
    let placement = placementOf_(object);
    return placement.worldGradient(shapeGradient_(object, placement.objectFromWorld(p)));
}

float3 exportedNormal(float3 p)
{
    return directionOr(exportedGradient(p), float3(0, 1, 0));
}

// Slang writes out only what an entry point reaches. The host removes every declaration that names this buffer.
RWStructuredBuffer<float4> exportProbe;

[shader("compute")]
[numthreads(1, 1, 1)]
void exportEntry()
{
    exportProbe[0] = float4(exportedNormal(exportProbe[0].xyz), exportedDistance(exportProbe[0].xyz));
}
