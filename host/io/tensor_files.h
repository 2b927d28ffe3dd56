#pragma once

#include "io/document.h"

namespace isograd {

/// Writes the tensor that a scene has been given at a path into a new file beside `file`, and makes the document name
/// that. It is an EXR file for an image's texels, and else a .npy file. Returns its name.
std::string storeTensor(Document& document, const std::filesystem::path& file, const Scene& scene,
                        const std::string& path);

/// The same for the meshes that the scene has from memory, as GLB files.
void storeHeldMeshes(Document& document, const std::filesystem::path& file, const Scene& scene);

/// As `Document::save`, with new files for those meshes, and for the tensors at these paths of `changed`. Returns their
/// names.
std::vector<std::filesystem::path> saveWithTensors(const std::filesystem::path& file, Document document,
                                                   const Scene& scene, const Scene& changed,
                                                   const std::vector<std::string>& paths,
                                                   const std::string& heading = {});

} // namespace isograd
