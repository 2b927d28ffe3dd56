#pragma once

#include "io/document.h"

namespace isograd {

/// Writes a tensor into a new file beside a scene's file, and returns its name.
std::string writeTensorBeside(const std::filesystem::path& file, const Scene& scene, const std::string& path,
                              const TensorValues& values);

/// As `Document::save`, with new files for the tensors at these paths of `changed`. Returns their names.
std::vector<std::filesystem::path> saveWithTensors(const std::filesystem::path& file, Document document,
                                                   const Scene& scene, const Scene& changed,
                                                   const std::vector<std::string>& paths,
                                                   const std::string& heading = {});

} // namespace isograd
