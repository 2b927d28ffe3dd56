#pragma once

// The types that scenes can name, and starting one's own.

#include "isograd/engine.h"

#include <array>
#include <optional>

namespace isograd {

/// A field in the words of a scene's author.
struct FieldDescription {
    std::string name;
    /// "float3", "float2[32]", "texture", "shape"...
    std::string type;
    /// As TOML. Empty if a scene must give the field, or if it is a nested struct with defaults of its own.
    std::string defaultValue;
    bool isRequired = false;
    /// The usual values and the valid ones, each from low to high. An end of 1e30 or more is open.
    std::optional<std::array<float, 2>> range;
    std::optional<std::array<float, 2>> limits;
    bool differentiable = true;
    std::string doc;
};

struct TypeDescription {
    /// What a scene writes after `type =`. An operator with `parts` shares it with its form for two shapes.
    std::string name;
    std::string structName;
    /// "shape", "material", "texture"...
    std::string kind;
    std::string doc;
    std::filesystem::path file;
    int line = 0;
    bool isUser = false;
    /// It is made of other shapes, profiles or textures.
    bool hasOperands = false;
    std::vector<FieldDescription> fields;
    /// Why no scene can use the type; empty if one can.
    std::string obstacle;
};

/// The built-in types and those of these `.slang` files or scenes, by kind and then by name.
std::vector<TypeDescription> describeTypes(const Engine& engine, const std::vector<std::filesystem::path>& files = {});

struct StarterFiles {
    std::filesystem::path module;
    std::filesystem::path scene;
    std::string type;
};

/// Writes NAME.slang, with a shape that is named after it, and the scene NAME.toml. If either exists, it writes
/// neither.
StarterFiles writeStarterFiles(const std::filesystem::path& name);

} // namespace isograd
