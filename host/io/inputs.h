#pragma once

#include "scene/scene.h"

namespace isograd {

/// A scene's modules and all that they import, and every file that its text or an override names, whether or not this
/// run reads it. Saving the scene must replace none of them.
std::vector<std::filesystem::path> filesUsedBy(const Scene& scene);

/// Those and the scene's own file. No other output may replace one.
std::vector<std::filesystem::path> inputsOf(const Scene& scene);

} // namespace isograd
