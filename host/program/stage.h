#pragma once

#include "base/aabb.h"
#include "program/field_probe.h"
#include "scene/scene.h"

namespace isograd {

/// Lowers the default stage's floor to the box of its subject, and aims the camera at that. An endless shader gets the
/// camera of its `Vantage`, and no floor in sight. Values that the user has set are left alone.
void arrangeStage(Scene& scene, const Aabb& subject, FieldProbe& probe);

} // namespace isograd
