#pragma once

#include "geometry/mesh.h"
#include "isograd/mesh.h"

#include <filesystem>

namespace isograd {

/// Writes a 3MF package, in which +z is up and the mesh stands on the corner of the build plate. Returns whether it
/// could.
bool writeThreeMf(const std::filesystem::path& path, const Mesh& mesh, LengthUnit unit);

} // namespace isograd
