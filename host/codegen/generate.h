#pragma once

#include "codegen/loaders.h"
#include "scene/scene.h"

#include <map>
#include <string>

namespace isograd {

/// The text of each module that is generated for a scene, by its name.
std::map<std::string, std::string> generateModules(const Scene& scene, const StandIns& standIns = {});

/// The Slang module `scene_types`: a loader for each distinct type of the scene, and the switches over them that
/// slang/engine/scene/loading.slang lists. The text depends on the set of types alone, not on numbers, names, counts or
/// order. With stand-ins, it imports `kStandInsModule` in place of the user's modules.
std::string generateSceneTypes(const Scene& scene, const StandIns& standIns = {});

constexpr const char* kStandInsModule = "stand_ins";

/// The cases of its switch `partDistance`: every type that is a part of something.
std::vector<const Layout*> partTypesOf(const Scene& scene);

/// The module `start_shapes` of slang/kernels/sample_start.slang, with a case for each type.
std::string generateStartShapes(const Scene& scene, const std::vector<const Layout*>& types);

} // namespace isograd
