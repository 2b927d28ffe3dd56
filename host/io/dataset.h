#pragma once

// Photographs with known cameras: NeRF's transforms.json, and COLMAP's text model.

#include "image/lens.h"

#include <glm/mat3x3.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace isograd {

struct Photograph {
    std::filesystem::path image;
    std::optional<std::filesystem::path> mask;
    glm::dvec3 position{0};
    /// Its columns are right, up the picture, and backwards.
    glm::dmat3 axes{1};
    Lens lens;
};

/// `path` is a .json file, or a folder that holds one or COLMAP's cameras.txt and images.txt, or one of those two.
/// Throws an InputError that names the file and the frame.
std::vector<Photograph> readDataset(const std::filesystem::path& path);

/// The point that is nearest to all the cameras' axes.
glm::dvec3 focusOf(const std::vector<Photograph>& photographs);

// The two formats. `readDataset` checks what they return.
std::vector<Photograph> readNerfDataset(const std::filesystem::path& file);
std::vector<Photograph> readColmapDataset(const std::filesystem::path& folder);

} // namespace isograd
