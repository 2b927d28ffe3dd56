// Reading the parameter buffer so that derivatives flow from it in forward mode, and to it in reverse mode.

import isograd;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tensor_memory;

/// For each word of the parameter buffer, its number among the tracked ones, or -1. The word of a tracked tensor or
/// image has `kFirstTensor` less the tensor's index.
StructuredBuffer<int> slots;
static const int kFirstTensor = -2;

/// Reverse mode's sums: each thread owns rows, so nothing is atomic and every run adds in the same order.
/// The entry of a slot and a row is at slot * rowCount + row.
RWStructuredBuffer<float> gradientRows;

struct Tracked : IParameters
{
    uint quad;
    uint row;
    uint rowCount;

    [Differentiable]
    float read(uint word)
    {
        return parameter(4 * quad + word, row, rowCount);
    }

    override Tensor tensor(uint word)
    {
        let index = 4 * quad + word;
        let found = tensors[uint(parameters[index / 4][index % 4])];
        return slots[index] <= kFirstTensor ? found : found.untracked();
    }

    override Image image(uint word)
    {
        let index = 4 * quad + word;
        var found = Image(uint(parameters[index / 4][index % 4]));
        if (slots[index] <= kFirstTensor)
            found.derivatives = tensors[kFirstTensor - slots[index]].derivatives;
        return found;
    }

    Tracked record(uint quad)
    {
        return { quad, row, rowCount };
    }

    override uint3 place()
    {
        return uint3(4 * quad, row, rowCount);
    }
}

[ForwardDerivative(parameterForward)]
[BackwardDerivative(parameterBackward)]
float parameter(uint index, uint row, uint rowCount)
{
    return parameters[index / 4][index % 4];
}

/// All tracked words move together.
DifferentialPair<float> parameterForward(uint index, uint row, uint rowCount)
{
    return diffPair(parameter(index, row, rowCount), slots[index] >= 0 ? 1.0 : 0.0);
}

void parameterBackward(uint index, uint row, uint rowCount, float gradient)
{
    if (gradient == 0 || !isFinite(gradient))
        return;
    let slot = slots[index];
    if (slot >= 0)
        gradientRows[slot * rowCount + row] += gradient;
}

/// Zero, with the derivative of x.
[Differentiable]
float changeOf(float x)
{
    return x - detach(x);
}

[Differentiable]
float3 changeOf(float3 x)
{
    return x - detach(x);
}
