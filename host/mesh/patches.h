#pragma once

#include "mesh/crossings.h"

#include <array>

namespace isograd {

/// Indices of four patches, counter-clockwise as seen from outside.
using Quad = std::array<std::uint32_t, 4>;

/// How the mesh is connected. A patch is one sheet of the surface within one cell, and becomes a vertex. Each crossed
/// edge becomes a quad that joins the four patches around it. The quads make a closed, oriented 2-manifold in which no
/// two vertices are joined twice.
struct Patches {
    std::vector<Quad> quads;                 ///< For each edge of the surface.
    std::vector<GridKey> cells;              ///< For each patch.
    std::vector<std::uint32_t> firstEdge{0}; ///< For each patch, and one past the last: its place in `edges`.
    std::vector<std::uint32_t> edges;

    std::size_t size() const { return cells.size(); }

    /// The edges that a patch cuts, which are also the indices of its crossings and of its quads.
    std::span<const std::uint32_t> edgesOf(std::size_t patch) const {
        return std::span(edges).subspan(firstEdge[patch], firstEdge[patch + 1] - firstEdge[patch]);
    }
};

/// A vertex for each sheet rather than each cell is the idea of Gregory Nielson, "Dual Marching Cubes", 2004.
Patches findPatches(GridField& field, const GridSurface& surface, std::span<const Crossing> crossings);

} // namespace isograd
