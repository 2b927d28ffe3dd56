#pragma once

#include "program/context.h"
#include "scene/scene.h"
#include "viewer/window/window.h"

#include <functional>

namespace isograd {

/// Told, a line at a time, what the viewer has loaded, changed and saved, and what has gone wrong.
using Report = std::function<void(const std::string&)>;

/// Shows a scene or a compute shader until the user quits. The context's device was opened for the window.
void runViewer(Window& window, Context& context, const SceneSource& source, const std::string& entryPoint,
               const Report& report);

} // namespace isograd
