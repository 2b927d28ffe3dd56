#pragma once

#include "mesh/grid.h"

#include <optional>

namespace isograd {

/// What a grid's cells are too large for. Lengths are in cells.
struct ThinParts {
    /// The thickness of the thinnest walls, wires and gaps, if it is below `kCellsAcrossAWire`. Those that make up less
    /// than a thousandth of the surface do not count, nor do wedges, which are thin at any resolution.
    std::optional<float> thickness;
    /// An estimate, for the whole surface.
    double area = 0;
};

/// With this many cells across, a wall or a wire holds a connected run of grid points at any angle.
inline constexpr float kCellsAcrossAWall = 1.5F;
/// With this many, a wire is round enough to keep its volume.
inline constexpr float kCellsAcrossAWire = 6;

/// Measures the thickness behind and before random points of the surface. It finds walls that hold no grid point too.
ThinParts findThinParts(GridField& field);

} // namespace isograd
