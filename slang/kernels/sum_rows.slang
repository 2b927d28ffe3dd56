// Adds up reverse mode's rows in a fixed order, down to `partCount` numbers for each parameter.

StructuredBuffer<float> gradientRows;
RWStructuredBuffer<float> partialSums;

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread: SV_DispatchThreadID, uniform uint rowCount, uniform uint partCount)
{
    if (thread.x >= partCount)
        return;
    var sum = 0.0;
    for (uint row = thread.x; row < rowCount; row += partCount)
        sum += gradientRows[thread.y * rowCount + row];
    partialSums[thread.y * partCount + thread.x] = sum;
}
