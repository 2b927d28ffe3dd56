#pragma once

#include "mesh/patches.h"

namespace isograd {

/// A patch's vertex, and the ways in which it can slide without leaving the surface.
struct Vertex {
    enum class Kind { Smooth, Crease, Corner };

    glm::vec3 position;
    glm::vec3 direction; ///< The normal of a smooth sheet, or the direction of a crease.
    Kind kind;
};

/// Puts each patch's vertex where its tangent planes meet. A sharp corner often pokes into a cell without holding any
/// of its grid points, so a vertex may leave its cell if the field confirms that the surface is there.
std::vector<Vertex> placeVertices(GridField& field, const Patches& patches, std::span<const Crossing> crossings);

/// Where the planes make no sense, as in noise, vertices are better off well inside their own cells. This puts those of
/// the cells around some points there, and tells whether any was not yet.
bool tameVertices(std::span<const glm::vec3> points, const Patches& patches, std::span<const Crossing> crossings,
                  std::span<Vertex> vertices);

} // namespace isograd
