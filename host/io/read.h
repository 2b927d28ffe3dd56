#pragma once

#include "isograd/scene_source.h"
#include "scene/scene.h"

#include <functional>

namespace isograd {

/// Gives the types of the library and of these modules.
using Reflect = std::function<Catalog(const std::vector<std::filesystem::path>& modules)>;

/// Reads a scene and checks it against the types. Throws an InputError that names the file, the line and the path.
Scene readScene(const SceneSource& source, const Reflect& reflect);

/// The user's Slang files that a source names, without checking the rest of it.
std::vector<std::filesystem::path> modulesOf(const SceneSource& source);

} // namespace isograd
