#pragma once

// From posed photographs to a scene and a coloured mesh. See docs/reconstruction.md.

#include "isograd/fit.h"
#include "isograd/mesh.h"

namespace isograd {

inline constexpr int kMinGridResolution = 8;
inline constexpr int kMaxGridResolution = 512;

struct ReconstructOptions {
    /// A GLB, PLY, OBJ or STL file. The scene and the report go beside it, as NAME.toml and NAME.html.
    std::filesystem::path output = {};
    /// The grid's cells along its longest side. If it is not given, it suits the photographs and the device.
    std::optional<int> resolution = {};
    /// The box that holds the object. If it is not given, it is found from the photographs.
    std::optional<BoundingBox> bounds = {};
    /// As `fit.steps`.
    std::optional<int> steps = {};
    /// Goes on from the checkpoint of the same call.
    bool resumes = false;
};

struct ReconstructResult {
    /// Its `output` is the scene's file.
    FitResult fit;
    std::filesystem::path report;
    /// With colours. It is empty, and not written, if the fit was stopped.
    MeshResult mesh;
};

/// `dataset` is a folder or a file, as `fit.dataset` takes it.
ReconstructResult reconstruct(const Engine& engine, const std::filesystem::path& dataset,
                              const ReconstructOptions& options, const Monitor& monitor = {});

} // namespace isograd
