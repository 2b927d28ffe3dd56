#pragma once

#include "base/aabb.h"
#include "scene/scene.h"

namespace isograd {

/// Puts the default stage's floor under its subject, whose box in the world this is, and frames it. What the user has
/// set with an override stays.
void arrangeStage(Scene& scene, const Aabb& subject);

} // namespace isograd
