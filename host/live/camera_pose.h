#pragma once

#include "isograd/view_settings.h"
#include "scene/scene.h"

namespace isograd {

/// Nothing for a user's camera that has no `position` and `target`.
std::optional<CameraPose> cameraPoseOf(const Scene& scene);

/// The paths that moving a camera changes, with their numbers.
std::vector<std::pair<std::string, std::vector<float>>> cameraFieldsOf(const CameraPose& pose);

} // namespace isograd
