#pragma once

// What is worked out ahead from a latitude-longitude sky, whose values are finite and not negative.

#include "image/image.h"

namespace isograd {

/// A distribution over n cells has n + 1 of these. It mirrors slang/engine/scene/texels.slang.
struct DistributionEntry {
    float before;   ///< The probability of all earlier cells.
    uint32_t guide; ///< For entry i, the cell in which the probability reaches i / n.
};

/// How to pick a cell of a grid over the sky by its share of the light.
struct SkyTable {
    int columns = 0;
    int rows = 0;
    /// A distribution over the rows, then one over the cells of each row.
    std::vector<DistributionEntry> entries;
};

/// A cell's share is that of the bilinearly interpolated sky, and never 0.
SkyTable buildSkyTable(const Image& sky);

inline constexpr int kBlurredSkyHeight = 16;

/// A small picture of the sky's mean over a soft-edged cone about each direction. The half angle is in radians.
Image blurSky(const Image& sky, float angle);

} // namespace isograd
