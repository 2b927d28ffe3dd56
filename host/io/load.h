#pragma once

#include "isograd/scene_source.h"
#include "scene/scene.h"

namespace isograd {

class Compiler;

/// Reads and checks a scene. Throws an InputError that names the file, the line and the path of what is wrong.
/// It needs the compiler, to reflect the library and the scene's modules, and no device.
Scene loadScene(Compiler& compiler, const SceneSource& source);

} // namespace isograd
