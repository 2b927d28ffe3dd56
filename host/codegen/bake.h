#pragma once

#include "scene/scene.h"

namespace isograd {

/// Objects and parts together. Each is code of its own, and beyond this shader compilers give up.
constexpr size_t kMaxExportedShapes = 4096;
/// Of all tensors together.
constexpr size_t kMaxExportedEntries = 65'536;
constexpr size_t kMaxExportedTriangles = 1024;

/// The module that slang/exporting/functions.slang imports, with the numbers of these objects as literals. A table
/// would be shorter, but some drivers need minutes to compile reads from one. Throws an InputError if the shapes are
/// too many, or if one reads an image. A grid whose distances have not been sampled holds zeros.
std::string bakeObjects(const Scene& scene, const std::vector<const Object*>& objects);

} // namespace isograd
