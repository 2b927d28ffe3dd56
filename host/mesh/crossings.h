#pragma once

#include "mesh/surface_search.h"

namespace isograd {

/// The surface's tangent plane where it cuts a grid edge.
struct Crossing {
    glm::vec3 position;
    glm::vec3 normal; ///< Of unit length, and outwards.
};

/// The crossing of each edge.
std::vector<Crossing> findCrossings(GridField& field, std::span<const SurfaceEdge> edges);

} // namespace isograd
