#pragma once

#include "io/document.h"

namespace isograd {

/// Writes a tensor into a file of its own beside a scene's file, and returns the value that names it there. It never
/// replaces a file that `scene` reads.
std::string writeTensorBeside(const std::filesystem::path& file, const Scene& scene, const std::string& path,
                              const TensorValues& values);

/// As `Document::save`, with new files for the tensors at these paths of `changed`.
void saveWithTensors(const std::filesystem::path& file, Document document, const Scene& scene, const Scene& changed,
                     const std::vector<std::string>& paths);

} // namespace isograd
