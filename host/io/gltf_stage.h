#pragma once

#include "io/mesh_sources.h"

namespace isograd {

/// The TOML for what a glTF file shows.
struct GltfCast {
    /// The keys of `[camera]`, and the picture's width over its height. Empty and 0 if it gives none.
    std::string camera;
    double aspect = 0;
    /// Its materials, and an object for each primitive of each node. A lone one is called "subject".
    std::string tables;
};

GltfCast castOfGltf(const std::filesystem::path& file, MeshSources& sources);

} // namespace isograd
