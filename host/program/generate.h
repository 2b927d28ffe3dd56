#pragma once

#include "scene/scene.h"

#include <map>
#include <string>

namespace isograd {

/// The text of each module that is generated for a scene, by its name.
std::map<std::string, std::string> generateModules(const Scene& scene);

/// The Slang module `scene_types`: a loader for each distinct type of the scene, and the switches over them that
/// slang/engine/loading.slang lists. The text depends on the set of types alone, not on numbers, names, counts or
/// order.
std::string generateSceneTypes(const Scene& scene);

/// The cases of its switch `partDistance`: every type that is a part of something.
std::vector<const Layout*> partTypesOf(const Scene& scene);

} // namespace isograd
