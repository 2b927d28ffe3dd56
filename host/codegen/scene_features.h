#pragma once

#include "scene/scene.h"

#include <string>

namespace isograd {

/// The Slang module `scene_features`, whose constants slang/engine/scene/options.slang lists.
std::string generateSceneFeatures(const Scene& scene);

} // namespace isograd
