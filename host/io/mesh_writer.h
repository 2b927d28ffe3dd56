#pragma once

#include "geometry/mesh.h"
#include "isograd/mesh.h"

#include <filesystem>

namespace isograd {

enum class MeshFormat { Stl, Obj, Ply, Glb, ThreeMf };

/// The format that an output's extension names, in any letter case. Throws InputError if there is none.
MeshFormat meshFormatFor(const std::filesystem::path& path);

/// Throws an InputError for a unit that the format cannot state. Readers take millimetres then.
void requireUnitFits(const std::filesystem::path& path, LengthUnit unit);

/// Whether the format is written with the mesh's vertex normals.
inline bool hasVertexNormals(MeshFormat format) {
    return format == MeshFormat::Obj || format == MeshFormat::Glb;
}

/// The same with the materials' colours.
inline bool hasVertexColors(MeshFormat format) {
    return format == MeshFormat::Ply || format == MeshFormat::Glb;
}

/// Writes binary STL, OBJ, binary PLY, GLB or 3MF, as the extension says. A failure leaves any earlier file as it was.
void writeMesh(const std::filesystem::path& path, const Mesh& mesh, LengthUnit unit = LengthUnit::Millimeter);

} // namespace isograd
