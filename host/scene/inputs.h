#pragma once

#include "scene/scene.h"

namespace isograd {

/// The files that no output may replace: the scene's own, its modules and all that they import, and every file that its
/// text or an override names, whether or not this run reads it.
std::vector<std::filesystem::path> inputsOf(const Scene& scene);

} // namespace isograd
