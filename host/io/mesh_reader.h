#pragma once

#include "geometry/mesh.h"

#include <filesystem>

namespace isograd {

inline constexpr std::uintmax_t kMaxMeshFileBytes = std::uintmax_t{1} << 30;

/// These go by the extension. A point cloud's file counts as a mesh's.
bool isMeshFile(const std::filesystem::path& file);
bool isGltfFile(const std::filesystem::path& file);

/// Throws an InputError if the file is past the limit.
void requireMeshFileSize(const std::filesystem::path& file);

/// Reads any but a glTF file. Throws an InputError that names the file and the cause.
Mesh readMeshFile(const std::filesystem::path& file);

} // namespace isograd
