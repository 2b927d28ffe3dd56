#pragma once

#include "scene/scene.h"

#include <string>

namespace isograd {

/// The Slang module `scene_features`, whose constants slang/engine/scene/options.slang lists.
/// For derivatives, textures are always filtered: their edges have no derivative otherwise.
std::string generateSceneFeatures(const Scene& scene, bool isForDerivatives = false);

} // namespace isograd
