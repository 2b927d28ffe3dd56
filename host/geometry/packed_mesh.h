#pragma once

#include "geometry/mesh.h"

namespace isograd {

/// It changes whenever `packMesh` would give other bytes.
inline constexpr int kPackedMeshVersion = 2;

enum class MeshRole : std::uint8_t {
    /// The triangles as they are, but facing one way.
    Surface,
    /// See solid.h.
    Solid
};

/// A mesh and its hierarchy as the bytes that `TriangleTree` of slang/isograd/triangles.slang reads. Vertices that have
/// no normal get a smooth one.
std::string packMesh(Mesh mesh, MeshRole role);

} // namespace isograd
