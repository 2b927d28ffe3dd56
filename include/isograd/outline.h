#pragma once

// What a scene holds, for a program that makes controls for it. See SceneEditor.

#include "isograd/rendering.h"

#include <filesystem>

namespace isograd {

/// An object or a light, or the sky, the camera or the render settings, which have no name.
struct SceneItem {
    /// "objects", "lights", "environment", "camera" or "render". Empty for no item.
    std::string table = {};
    std::string name = {};

    bool isObject() const { return table == "objects"; }
    bool isEntry() const { return isObject() || table == "lights"; }

    bool operator==(const SceneItem&) const = default;
};

/// Such as `objects."my ball"`.
std::string pathOf(const SceneItem& item);

struct SceneOutline {
    struct Entry {
        std::string name;
        /// That of a light, or of an object's shape.
        std::string type;
        /// The entry of `[materials]` that an object shares. Empty if its material is its own.
        std::string material = {};
    };

    /// These three are in the file's order.
    std::vector<Entry> objects;
    std::vector<Entry> lights;
    std::vector<std::string> materials;
    /// Their types. The environment's is empty if the scene has none.
    std::string camera;
    std::string environment;

    Integrator integrator = Integrator::Preview;
    /// Of the animation, in seconds. 0 if there is none.
    float duration = 0;
    /// It has no values if the scene has no `[compare]` table.
    Comparison comparison;

    bool hasFit = false;
    std::vector<std::string> fitParameters;
    /// One for each of the fit's views.
    std::vector<std::filesystem::path> fitTargets;
};

/// What is at one path of a scene, whether or not the file spells it out.
struct Property {
    enum class Kind {
        Floats,
        Integers,
        Flags,
        Choice, ///< `text` is one of `choices`.
        File,   ///< `text` is its name.
        Mesh,   ///< `text` is its file's name.
        Tensor, ///< `text` is its shape, and where its entries come from.
        // `SceneEditor::properties` lists what is inside the rest.
        Struct, ///< `text` is its type.
        Array,
        Parts
    };

    Kind kind = Kind::Floats;
    /// A field's name, or an index.
    std::string name = {};
    /// That of a shared material leads into `[materials]`.
    std::string path = {};
    std::string doc = {};

    std::string text = {};
    std::vector<std::string> choices = {};
    /// The kind of the types that can stand here, such as "shape"; empty if the type is fixed. Numbers can be a
    /// "texture".
    std::string typeKind = {};

    /// One, or those of a vector.
    std::vector<float> numbers = {};
    /// The usual values and the valid ones, each from low to high.
    std::optional<std::array<float, 2>> range = {};
    std::optional<std::array<float, 2>> limits = {};
    bool isColor = false;
    bool isNeverZero = false;
};

} // namespace isograd
