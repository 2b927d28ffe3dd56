#pragma once

#include "geometry/mesh.h"

#include <string>

namespace isograd::test {

/// What keeps a mesh from being a closed, consistently oriented 2-manifold with distinct, finite vertices, or
/// "none".
std::string firstDefect(const Mesh& mesh);

/// 2 for each piece of a closed mesh, less 2 for each handle.
long eulerCharacteristic(const Mesh& mesh);

float distanceToNearestVertex(const Mesh& mesh, glm::vec3 point);

} // namespace isograd::test
