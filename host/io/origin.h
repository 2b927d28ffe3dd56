#pragma once

#include "isograd/scene_source.h"

#include <set>

namespace isograd {

/// What a scene was read from. Only code that reads or writes TOML looks into it.
struct SceneOrigin {
    /// Loading it again gives the same scene.
    SceneSource source;
    /// The TOML that was read, before any override. For a staged scene it is generated.
    std::string text;
    /// As `Tree::strings`.
    std::set<std::string> strings;
};

} // namespace isograd
