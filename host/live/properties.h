#pragma once

// A scene as the plain data of isograd/outline.h.

#include "isograd/outline.h"
#include "scene/scene.h"

namespace isograd {

SceneOutline outlineOfScene(const Scene& scene);

/// Both throw an InputError if the scene has no such path.
Property propertyAt(const Scene& scene, std::string_view path);
std::vector<Property> propertiesAt(const Scene& scene, std::string_view path);

/// For up to four numbers.
Property propertyOf(const Scene& scene, const Value& value);

} // namespace isograd
