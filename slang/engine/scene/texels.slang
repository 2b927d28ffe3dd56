// The texels and sampling tables behind `Image`, as host/program/texels.cpp packs them.

import isograd.image;

/// Where a sky's sampling table is. It holds a distribution over the rows of cells, then one over each row's cells.
struct SamplingGrid
{
    uint2 size;
    uint start;
    uint padding;
}

/// A distribution over n cells has n + 1 of these.
struct DistributionEntry
{
    /// The probability of all earlier cells.
    float before;
    /// For entry i, the cell in which the probability reaches i / n.
    uint guide;
}

/// `kImageLevels` for each image.
StructuredBuffer<ImageLevel> imageLevels;
/// An 8K sky alone fills the largest buffer that some devices bind. An address's top bit picks the second one.
StructuredBuffer<uint> texels;
StructuredBuffer<uint> moreTexels;
/// One for each image.
StructuredBuffer<SamplingGrid> samplingGrids;
StructuredBuffer<DistributionEntry> distributions;

export ImageLevel imageLevel(uint image, uint level)
{
    return imageLevels[image * kImageLevels + min(level, kImageLevels - 1)];
}

/// A texel holds the square roots of its channels in 9 bits each, and in its top 5 how often to halve their squares.
export float3 imageTexel(ImageLevel level, uint2 texel)
{
    let address = level.address + texel.y * level.size.x + texel.x;
    let word = address >> 31 == 0 ? texels[address] : moreTexels[address & 0x7fffffff];
    let roots = float3(uint3(word, word >> 9, word >> 18) & 511);
    return roots * roots * asfloat((127 - (word >> 27)) << 23) * level.unit;
}

/// A cell of a distribution, and a place across it in [0, 1).
struct CellSample
{
    uint cell;
    float across;
}

/// Inverts a distribution, which keeps stratified numbers stratified. The guide table leaves a step or two to search.
CellSample sampleDistribution(uint start, uint cells, float u)
{
    let slot = start + min(uint(u * cells), cells - 1);
    var low = distributions[slot].guide;
    var high = distributions[slot + 1].guide;
    while (low < high)
    {
        let middle = (low + high + 1) / 2;
        if (distributions[start + middle].before <= u)
            low = middle;
        else
            high = middle - 1;
    }
    let before = distributions[start + low].before;
    return { low, clamp((u - before) / (distributions[start + low + 1].before - before), 0, 0.9999) };
}

float cellDensity(uint start, uint cells, uint cell)
{
    return (distributions[start + cell + 1].before - distributions[start + cell].before) * cells;
}

uint rowStart(SamplingGrid grid, uint row)
{
    return grid.start + grid.size.y + 1 + row * (grid.size.x + 1);
}

export float2 sampleImage(uint image, float2 u)
{
    let grid = samplingGrids[image];
    let row = sampleDistribution(grid.start, grid.size.y, u.y);
    let column = sampleDistribution(rowStart(grid, row.cell), grid.size.x, u.x);
    return float2(column.cell + column.across, row.cell + row.across) / float2(grid.size);
}

export float imageDensity(uint image, float2 uv)
{
    let grid = samplingGrids[image];
    let cell = min(uint2(float2(frac(uv.x), saturate(uv.y)) * float2(grid.size)), grid.size - 1);
    return cellDensity(grid.start, grid.size.y, cell.y) * cellDensity(rowStart(grid, cell.y), grid.size.x, cell.x);
}
