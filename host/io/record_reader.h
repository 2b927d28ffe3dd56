#pragma once

#include "io/layout_table.h"
#include "io/mesh_sources.h"
#include "scene/scene.h"

namespace isograd {

/// What the place of a value asks of it.
struct Slot {
    TypeKind kind = TypeKind::Plain;
    /// The type of a table that names none.
    const TypeInfo* defaultType = nullptr;
    /// A type that the enclosing struct declares, so that the scene has no choice. It tells its fields' types too.
    const FieldType* declared = nullptr;
    /// Keys of the table that are not the struct's, and that the caller reads.
    std::span<const std::string> otherKeys;
    /// For a constant texture.
    std::optional<Interval> limits;
    /// For a value that is left out, or is given in part: a texture's grey, or a flat struct's leading words.
    std::span<const float> defaults;
    /// The value is a [Scalar] texture, or lies inside one.
    bool isScalar = false;
    bool isInScalar = false;
    bool isInEnvironment = false;
    /// A mesh here is read as a distance field.
    bool isOperand = false;
    uint32_t depth = 0;
};

/// Applies the format's one rule, that a table is a value of a Slang struct, and adds the numbers to a scene.
class RecordReader {
public:
    /// The scene has its catalog and its source.
    RecordReader(Scene& scene, MeshSources& meshes);

    /// A null `node` gives the slot's default, and errors then name `parent`.
    Record read(const Node* node, const Node& parent, const Slot& slot);

private:
    using Words = std::vector<float>;

    const Layout& readValue(const Node* node, const Node& parent, const Slot& slot, Words& words);
    const Layout& readConstant(const Node* node, const Node& parent, const Slot& slot, Words& words);
    const Layout& readStruct(const Node* table, const Node& where, const Schema& schema, const Slot& slot,
                             Words& words);
    const Layout* readField(const Node* node, const Node& where, const Schema& schema, const FieldSchema& field,
                            const Slot& slot, Words& words);
    const Layout* readElement(const Node* node, const Node& where, const FieldSchema& field, const Slot& slot,
                              Words& words);
    const Layout& readParts(const Node& node, const Slot& slot, Words& words);
    uint32_t readImage(const Node& node, const Slot& slot);
    uint32_t readTriangles(const Node& node, const Slot& slot);
    size_t readTensor(const Node* node, const Node& table, const Field& field, const Slot& slot);
    const TypeInfo& typeOf(const Node* table, const Node& where, const Slot& slot) const;
    Slot slotOf(const Schema& schema, const FieldSchema& field, const Slot& outer) const;
    /// Adds a record to the buffer and returns its quad.
    uint32_t append(const Words& words, const Node& where);

    Scene& scene_;
    MeshSources& meshes_;
    const Catalog& catalog_;
    LayoutTable layouts_;
    const TypeInfo& constant_;
    const TypeInfo& constantScalar_;
    std::map<std::tuple<std::filesystem::path, bool, bool>, uint32_t> imageIndices_;
    std::map<const HashedMesh*, uint32_t> meshIndices_;
};

/// Where a file's name leads from the scene's folder. Notes the key in the scene's `fileKeys`.
std::filesystem::path readFileName(const Node& node, Scene& scene);
std::filesystem::path readExistingFile(const Node& node, Scene& scene);

} // namespace isograd
