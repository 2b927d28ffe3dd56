#pragma once

#include "scene/scene.h"

#include <map>

#include <string>

namespace isograd {

/// The Slang module `scene_features`, whose constants slang/engine/scene/options.slang lists.
/// For derivatives, textures are always filtered: their edges have no derivative otherwise.
std::string generateSceneFeatures(const Scene& scene, bool isForDerivatives = false);

/// The same module for a template. What may differ among the scenes that fit it is a specialisation constant.
std::string generateTemplateFeatures();
bool fitsTemplateFeatures(const Scene& scene);
/// Those constants for a scene, by their ids.
std::map<uint32_t, uint32_t> featureValues(const Scene& scene);

} // namespace isograd
