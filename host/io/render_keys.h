#pragma once

// The numbers of `[render]`, by path. They are not in the parameter buffer, so `Scene::find` does not know them.

#include "scene/settings.h"

namespace isograd {

inline bool isRenderKey(std::string_view path) {
    return path.starts_with("render.");
}

/// Throws an InputError that suggests the nearest name if the path has no numbers.
std::vector<double> getRenderKey(const RenderSettings& render, const std::string& path);

/// Checks the numbers as those of a file are checked, and returns them as TOML. An error changes nothing.
std::string setRenderKey(RenderSettings& render, const std::string& path, const std::vector<double>& numbers);

} // namespace isograd
