#pragma once

#include "program/placed_object.h"
#include "program/tables.h"

namespace isograd {

/// What light sampling picks from: the lights, then the sky, then every object with an emission. Their number does not
/// depend on the scene's numbers. An area light's box is grown by `margin`.
std::vector<EmitterEntry> buildEmitterTable(const Scene& scene, std::span<const PlacedObject> objects, float margin);

} // namespace isograd
