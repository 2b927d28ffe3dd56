#pragma once

#include "geometry/mesh.h"
#include "mesh/vertices.h"

namespace isograd {

/// Vertices that left their cells can fold a quad over. This slides them along their sheets and creases to open it.
void unfoldQuads(const Patches& patches, std::span<const Crossing> crossings, std::span<Vertex> vertices);

/// Cuts each quad in two, along the diagonal that best follows the surface.
std::vector<Triangle> triangulate(const Patches& patches, std::span<const Crossing> crossings,
                                  std::span<const Vertex> vertices);

} // namespace isograd
