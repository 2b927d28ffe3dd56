#pragma once

#include "geometry/mesh.h"

#include <span>

namespace isograd {

/// Appends triangles that fill a polygon, which may be concave and need not be flat. They turn the way that it does.
void triangulatePolygon(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                        std::vector<Triangle>& triangles);

} // namespace isograd
