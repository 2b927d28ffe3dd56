#pragma once

#include "base/aabb.h"
#include "program/field_probe.h"
#include "scene/scene.h"

#include <functional>

namespace isograd {

/// Lowers the default stage's floor to the box of its subject, and aims the camera at that. A shader is seen from its
/// `Vantage`, and may be given a thickness. Values that the user has set are left alone. `measure` gives that box, for
/// the scene as it is by then.
void arrangeStage(Scene& scene, FieldProbe& probe, const std::function<Aabb()>& measure);

} // namespace isograd
