#pragma once

#include "scene/schema.h"

namespace isograd {

/// A field in the words of a scene's author.
struct FieldDescription {
    std::string name;
    /// "float3", "float2[32]", "texture", "shape"...
    std::string type;
    /// As TOML. Empty if a scene must give the field, or if it is a nested struct with defaults of its own.
    std::string defaultValue;
    bool isRequired = false;
    std::optional<Interval> range;
    std::optional<Interval> limits;
    bool differentiable = true;
    std::string doc;
};

/// A type that a scene can name, for `isograd list` and reference pages.
struct TypeDescription {
    /// What a scene writes after `type =`. An operator with `parts` shares it with its form for two shapes.
    std::string name;
    const TypeInfo* type = nullptr;
    std::vector<FieldDescription> fields;
    /// Why no scene can use the type; empty if one can.
    std::string obstacle;
};

/// Every type that is not hidden, by kind and then by name. They point into the catalog.
std::vector<TypeDescription> describeTypes(const Catalog& catalog);

} // namespace isograd
