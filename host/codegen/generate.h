#pragma once

#include "codegen/loaders.h"
#include "scene/scene.h"

#include <map>
#include <string>

namespace isograd {

/// The text of each module that is generated for a scene, by its name.
std::map<std::string, std::string> generateModules(const Scene& scene);

/// The Slang module `scene_types`: a loader for each distinct type of the scene, and the switches over them that
/// slang/engine/scene/loading.slang lists. The text depends on the set of types alone, not on numbers, names, counts or
/// order.
std::string generateSceneTypes(const Scene& scene);

/// The module `library_loaders` of slang/linking/switches.slang: its switches over the library's materials and meshes.
std::string generateLibraryLoaders(Loaders& loaders, const std::vector<const Layout*>& materials,
                                   const std::vector<const Layout*>& meshes, const Layout& placement);

/// The cases of the switch `withField`: the scene's shapes, with a null for each that is a mesh.
std::vector<const Layout*> fieldTypesOf(const Scene& scene);

/// The cases of its switch `partDistance`: every type that is a part of something.
std::vector<const Layout*> partTypesOf(const Scene& scene);

/// The module `start_shapes` of slang/kernels/sample_start.slang, with a case for each type.
std::string generateStartShapes(const Scene& scene, const std::vector<const Layout*>& types);

} // namespace isograd
