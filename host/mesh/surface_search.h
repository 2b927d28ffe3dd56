#pragma once

#include "mesh/grid.h"

#include <cstdint>
#include <vector>

namespace isograd {

inline constexpr int kBlockCells = 4; ///< Along each side of a block.

/// Each gives two triangles.
inline constexpr std::size_t kMaxEdges = std::size_t{1} << 24;

/// A cell with corners both inside and outside the solid.
struct SurfaceCell {
    GridKey key;
    std::uint8_t insideCorners; ///< A bit for each corner.

    bool isInside(glm::ivec3 corner) const { return (insideCorners >> cornerAt(corner) & 1) != 0; }
};

/// A grid edge with one end inside the solid.
struct SurfaceEdge {
    GridKey key;
    float atStart; ///< The field's values.
    float atEnd;

    bool startsInside() const { return atStart < 0; }
};

/// Where the surface passes through a grid. Both lists are sorted by key, and all four cells around an edge are listed.
struct GridSurface {
    std::vector<SurfaceCell> cells;
    std::vector<SurfaceEdge> edges;
};

/// The lowest corners of the blocks that the field's values do not show to be far from the surface.
std::vector<GridKey> blocksNearSurface(GridField& field);

/// Finds the surface at a cost that grows with its area. An octree discards what the field's values show to be far from
/// it. The rest is sampled in small blocks, and the surface is followed from block to block, so that each piece that is
/// found at all is found whole, even where the field overstates the distance. Throws InputError if it is too large.
GridSurface findSurface(GridField& field);

} // namespace isograd
