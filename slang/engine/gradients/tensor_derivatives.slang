// The derivatives of tracked tensors. One buffer holds a tensor's tangent in forward mode, and its gradient in reverse
// mode. Threads add to that in any order, so its last bits vary from run to run.

import isograd;
import engine.scene.tensor_memory;
import device_features;

export float tensorTangent(Tensor tensor, uint index)
{
    // A scene that has only images needs no addresses.
    if (!kHasBufferAddresses)
        return 0;
    return floatsAt(tensor.derivatives)[index];
}

void addBySwapping(uint* sum, float amount)
{
    for (var seen = *sum;;)
    {
        uint before;
        InterlockedCompareExchange(*sum, seen, asuint(asfloat(seen) + amount), before);
        if (before == seen)
            break;
        seen = before;
    }
}

export void addToTensorGradient(Tensor tensor, uint index, float gradient, bool isShared)
{
    if (!kHasBufferAddresses)
        return;
    if (gradient == 0 || !isFinite(gradient))
        return;
    let sum = floatsAt(tensor.derivatives) + index;
    if (!kHasFloatAtomics)
    {
        addBySwapping((uint*)sum, gradient);
        return;
    }
    // All the threads of a subgroup add to one weight of a network, and would wait for each other.
    if (kSumsInSubgroups && isShared && WaveActiveAllEqual(uint3(tensor.derivatives, index)))
    {
        gradient = WaveActiveSum(gradient);
        if (!WaveIsFirstLane())
            return;
    }
    InterlockedAdd(*sum, gradient);
}
