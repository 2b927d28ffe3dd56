#pragma once

#include "program/placed_object.h"
#include "program/tables.h"

namespace isograd {

/// The things that paths aim at: the lights, then the sky, then every object with an emission. Their number does not
/// depend on the scene's numbers. A lamp's box is grown by `margin`.
std::vector<EmitterEntry> buildEmitterTable(const Scene& scene, std::span<const PlacedObject> objects, float margin);

} // namespace isograd
