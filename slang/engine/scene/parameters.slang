// The buffer that holds every number of the scene, and the plain way to read it.

import isograd.tensor;
import engine.scene.loading;
import engine.scene.tensor_memory;
import engine.scene.texels;

StructuredBuffer<float4> parameters;

export float tensorEntry(Tensor tensor, uint index)
{
    return storedEntry(tensor, index);
}

/// A record whose numbers have no derivatives.
struct Fixed : IParameters
{
    uint quad;
    // Most records fit these. They are read ahead of a switch over types, as a software device pays for the reads
    // of every case. The buffer is padded for it.
    float4 first;
    float4 second;

    static Fixed at(uint quad)
    {
        return { quad, parameters[quad], parameters[quad + 1] };
    }

    [ForceInline]
    float value(uint word)
    {
        if (word < 8)
            return word < 4 ? first[word % 4] : second[word % 4];
        return parameters[quad + word / 4][word % 4];
    }

    [Differentiable]
    float read(uint word)
    {
        return no_diff value(word);
    }

    override Tensor tensor(uint word)
    {
        return tensors[uint(value(word))].untracked();
    }

    Fixed record(uint quad)
    {
        return at(quad);
    }

    override uint3 place()
    {
        return uint3(4 * quad, 0, 0);
    }
}
