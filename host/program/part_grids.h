#pragma once

#include "program/kernel.h"
#include "scene/scene.h"

namespace isograd {

/// Grids that tell which parts of a large union matter where (after Barbier et al., "Lipschitz Pruning", 2025). A part
/// is left out of a cell if it is farther than the nearest part by more than the blend reaches, all over the cell; the
/// distances at the cell's centre tell that. The grids follow the scene's numbers in the parameter buffer, where
/// slang/engine/geometry/part_grid.slang reads them.
class PartGrids {
public:
    /// Finds the fields that are marked [Pruned] and have many parts. Their grids may start at `firstQuad`.
    PartGrids(const Scene& scene, uint32_t firstQuad);

    /// The room that they need, whatever the numbers. 0 if there are none.
    uint32_t quads() const { return quads_; }

    /// Serves another scene from now on, if its grids need the same room, and tells whether they do.
    bool adopt(const Scene& scene);

    /// Renews those whose numbers have changed, and links all to their tables, which an upload of the scene's numbers
    /// has undone. `kernel` is kernels.part_distances, bound to `parameters`.
    void refresh(const Scene& scene, Device& device, const Kernel& kernel, Buffer& parameters);

    /// One union.
    struct Site {
        size_t object = 0;
        const Field* field = nullptr;
        /// Of the field, and of the blend's radius (0 if there is none), in the parameter buffer.
        uint32_t word = 0;
        uint32_t radiusWord = 0;
        uint32_t gridQuad = 0;
        uint32_t mostCells = 0;
        /// The numbers that its grid was made for.
        uint64_t hash = 0;
    };

private:
    void findSites(const Scene& scene, size_t object, const Layout& layout, uint32_t word);

    uint32_t firstQuad_;
    uint32_t quads_ = 0;
    size_t distances_ = 0;
    std::vector<Site> sites_;
};

} // namespace isograd
