#pragma once

// The edits that change what a scene is made of. Each is one step to undo. Types come from the scene's catalog, so a
// user's are treated like the library's.

#include "compiler/catalog.h"
#include "isograd/outline.h"
#include "live/editor.h"

namespace isograd {

bool contains(const Scene& scene, const SceneItem& item);
std::string itemPath(const SceneItem& item);

/// The types that can fill a place of this kind, the user's first. Constant textures are left out.
std::vector<const TypeInfo*> choosableTypes(const Catalog& catalog, TypeKind kind);
/// A table that is a value of the type, as TOML.
std::string exampleValue(const Catalog& catalog, const TypeInfo& type, const std::string& file = {});

SceneItem addObject(Editor& editor, const std::string& shape, glm::vec3 position, float scale = 1);
SceneItem addLight(Editor& editor, const std::string& light);
/// An object's copy stands `offset` away from it.
SceneItem duplicate(Editor& editor, const SceneItem& item, glm::vec3 offset);
/// Removes the animation's tracks and the fit's parameters that name the item too.
void remove(Editor& editor, const SceneItem& item);

/// Gives the shape, material, texture, light, sky or camera at a path another type. Fields that both types have keep
/// their values.
void changeType(Editor& editor, const std::string& path, const TypeInfo& type, const std::string& file = {});

} // namespace isograd
