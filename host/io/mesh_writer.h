#pragma once

#include "geometry/mesh.h"

#include <filesystem>

namespace isograd {

enum class MeshFormat { Stl, Obj, Ply, Glb };

/// The format that an output's extension names, in any letter case. Throws InputError if there is none.
MeshFormat meshFormatFor(const std::filesystem::path& path);

/// Whether the format is written with the mesh's vertex normals. STL and PLY hold the bare solid.
inline bool hasVertexNormals(MeshFormat format) {
    return format == MeshFormat::Obj || format == MeshFormat::Glb;
}

/// Writes binary STL, OBJ, binary PLY or GLB, as the extension says. A failure leaves any earlier file as it was.
void writeMesh(const std::filesystem::path& path, const Mesh& mesh);

} // namespace isograd
