// Where a scene's tensors are, as host/program/device_tensors.cpp keeps them. They are reached by address, so no limit on
// bindings holds for their number or their size.

import isograd.tensor;
import engine.scene.options;

StructuredBuffer<Tensor> tensors;

float* floatsAt(uint2 address)
{
    return spirv_asm { result:$$float* = OpBitcast $address };
}

float storedEntry(Tensor tensor, uint index)
{
    // A thread that was cut short may have no tensor; see engine/dispatch/loop_limit.slang.
    if (kNeedsLoopGuard && all(tensor.address == 0))
        return 0;
    return floatsAt(tensor.address)[index];
}

/// The entry for a thread of a dispatch that is `kTensorRow` threads wide.
static const uint kTensorRow = 32768;

uint entryOf(uint3 thread)
{
    return thread.y * kTensorRow + thread.x;
}

/// The cell that an entry of a grid with one channel is for.
uint3 cellOf(uint3 shape, uint entry)
{
    return uint3(entry / (shape.y * shape.z), entry / shape.z % shape.y, entry % shape.z);
}
