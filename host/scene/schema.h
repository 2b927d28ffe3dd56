#pragma once

#include "compiler/catalog.h"
#include "scene/layout.h"

namespace isograd {

/// What a scene may write for one field of a struct.
struct FieldSchema {
    const FieldInfo* info = nullptr;
    /// All but `offset` and `layout`, which depend on the generic arguments.
    Field field;
    /// What a generic field asks for.
    TypeKind wanted = TypeKind::Plain;
    /// The numbers of a field that is left out: all of a numeric one, a texture's grey, or a nested struct's leading
    /// words. Nothing if the scene must give the field.
    std::optional<std::vector<float>> defaults;
};

/// A reflected struct as scenes see it.
struct Schema {
    const TypeInfo* type = nullptr;
    std::string sceneName;
    std::vector<FieldSchema> fields;
    bool hasFixedFields = false;
    /// Why no scene can use the type; empty if one can.
    std::string obstacle;

    std::vector<std::string> fieldNames() const;
    const FieldSchema* field(std::string_view name) const;
};

Schema makeSchema(const Catalog& catalog, const TypeInfo& type);

/// What a scene writes after `type =`. A struct `XOf<P : IParts>` is the type `X` with `parts`.
std::string sceneName(const TypeInfo& type);
/// The struct that `type = name` means in a table with or without `parts`, or null.
const TypeInfo* findSceneType(const Catalog& catalog, const std::string& name, bool hasParts);
/// The sorted names that `type =` takes for a kind.
std::vector<std::string> sceneNames(const Catalog& catalog, TypeKind kind);
/// A struct of the library that the host relies on, even if a user's type hides it.
const TypeInfo& libraryType(const Catalog& catalog, std::string_view name);

/// "shape", "material" and so on.
std::string_view kindName(TypeKind kind);

} // namespace isograd
