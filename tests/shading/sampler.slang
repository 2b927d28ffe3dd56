import isograd;

RWStructuredBuffer<float4> numbers;

/// Thread i draws sample `first` + i of one pixel, or sample `first` of pixel i.
[shader("compute")] [numthreads(64, 1, 1)]
void draw(uint i : SV_DispatchThreadID, uniform uint seed, uniform uint first, uniform uint dimension,
          uniform bool acrossPixels)
{
    let sampler = Sampler.create(seed, acrossPixels ? uint2(i % 1024, i / 1024) : uint2(3, 5), acrossPixels ? first : first + i);
    numbers[i] = float4(sampler.draw(dimension), sampler.draw(dimension + 1).x);
}

[shader("compute")] [numthreads(1, 1, 1)]
void weigh(uniform float chosen, uniform float other)
{
    numbers[0] = float4(powerHeuristic(chosen, other));
}
