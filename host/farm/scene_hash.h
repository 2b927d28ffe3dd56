#pragma once

#include "scene/scene.h"

namespace isograd {

/// Equal for scenes whose samples can be mixed, wherever their files lie. It covers all numbers as they are now, the
/// user's modules and the images, but not names, comments, the sample count, the exposure or the tone curve.
std::string hashScene(const Scene& given);

} // namespace isograd
