#pragma once

#include "program/context.h"
#include "scene/scene.h"

namespace isograd {

/// Whether some object has no `slope`, and a field that may be steeper than 1.
bool hasUnknownSlopes(const Scene& scene);

/// Gives each object the slope that is measured for it, so that an export of the scene is safe to march.
void measureSlopes(Context& context, Scene& scene);

} // namespace isograd
