#pragma once

// The edits that change what a scene is made of. Each is one step to undo. Types come from the scene's catalog, so a
// user's are treated like the library's.

#include "compiler/catalog.h"
#include "viewer/model/editor.h"

namespace isograd {

/// An object or a light, or the sky, the camera or the render settings, which have no name.
struct Item {
    /// "objects", "lights", "environment", "camera" or "render". Empty for no item.
    std::string table;
    std::string name;

    bool isObject() const { return table == "objects"; }
    bool isEntry() const { return isObject() || table == "lights"; }
    bool isIn(const Scene& scene) const;
    std::string path() const;

    bool operator==(const Item&) const = default;
};

/// The types that can fill a place of this kind, the user's first. Constant textures are left out.
std::vector<const TypeInfo*> choosableTypes(const Catalog& catalog, TypeKind kind);
/// Tells an operator over many parts from the one over two, which a scene calls by the same name.
std::string typeLabel(const TypeInfo& type);
/// Whether a value of the type must be given an image file.
bool needsImage(const Catalog& catalog, const TypeInfo& type);
/// A table that is a value of the type, as TOML.
std::string exampleValue(const Catalog& catalog, const TypeInfo& type, const std::string& imageFile = {});

Item addObject(Editor& editor, const std::string& shape, glm::vec3 position, float scale = 1);
Item addLight(Editor& editor, const std::string& light);
/// An object's copy stands `offset` away from it.
Item duplicate(Editor& editor, const Item& item, glm::vec3 offset);
/// Removes the animation's tracks and the fit's parameters that name the item too.
void remove(Editor& editor, const Item& item);

/// Gives the shape, material, texture, light, sky or camera at a path another type. Fields that both types have keep
/// their values.
void changeType(Editor& editor, const std::string& path, const TypeInfo& type, const std::string& imageFile = {});

/// The number with no more digits than it takes to tell steps of this size apart, so that dragged values read well.
float tidy(float number, float step);

} // namespace isograd
