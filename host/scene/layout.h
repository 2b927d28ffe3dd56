#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// The parameter buffer is counted in words, which are floats, and its records start on quads.
constexpr uint32_t kWordsPerQuad = 4;

/// Attributes take only literals, so authors write an open end as a number beyond this.
constexpr float kOpenEnd = 1e29F;

/// Both ends are included.
struct Interval {
    float low = 0;
    float high = 0;
};

enum class FieldKind {
    Float,
    Int,
    Uint,
    Bool,
    /// One word: an index into `Scene::images`.
    Image,
    /// One word: an index into `Scene::tensors`.
    Tensor,
    /// One word: an index into `Scene::meshes`.
    Triangles,
    /// The words of the field's `layout`, in place.
    Struct,
    /// Two words: the number of parts, and the quad of a table with one quad for each part, (type, record quad, 0, 0).
    /// A part's type is an index into the `arguments` of the field's `layout`.
    Parts,
};

struct Layout;

/// What the attributes of a `Tensor` field say.
struct TensorTraits {
    /// The lengths that it must have, with 0 for any. Empty for any shape at all.
    std::vector<size_t> shape;
    /// The fields that `[Cells]` names; empty if it is no grid.
    std::string resolutionIn;
    std::string sizeIn;
    bool holdsDistances = false;
    float fill = 0;
    bool isPicture = false;

    bool isGrid() const { return !sizeIn.empty(); }
};

/// One field of a Slang struct, and where its numbers are.
struct Field {
    std::string name;
    std::string doc;
    FieldKind kind = FieldKind::Float;
    /// In words, from the start of the struct that has the field.
    uint32_t offset = 0;
    /// 2 to 4 for a vector, else 1.
    uint32_t components = 1;
    /// The elements of an array, which lie without gaps; 0 if the field is no array.
    uint32_t length = 0;
    /// The integer field that says how many elements of the array are used, if there is one.
    std::string lengthIn;
    /// The type of a `Struct` or `Parts` field.
    const Layout* layout = nullptr;
    std::optional<Interval> range;
    std::optional<Interval> limits;
    /// False for `no_diff` fields and for all that are not made of floats.
    bool differentiable = true;
    bool isColor = false;
    bool isConst = false;
    /// Another field's `lengthIn` names this one.
    bool isLength = false;
    /// The interface that a generic field asks for, such as "ITexture"; empty for any other field.
    std::string constraint;
    /// Marks a texture that stands for one number.
    bool isScalar = false;
    /// Marked [OffAtZero].
    bool isOffAtZero = false;
    /// Such a `bool` of a built-in material. Kernels drop its code while none is on.
    bool isSwitch = false;
    /// What [Time] says; else 0.
    float timeRate = 0;
    TensorTraits tensor = {};

    bool isFile() const { return kind == FieldKind::Image || kind == FieldKind::Triangles; }
    bool isTexture() const { return constraint == "ITexture"; }
    /// The words of one element, or of the whole field if it is no array.
    uint32_t stride() const;
    uint32_t words() const { return stride() * (length == 0 ? 1 : length); }
};

/// Where the numbers of one concrete Slang type lie. A scene has one for each distinct type, so within a scene and its
/// copies equal types have equal addresses.
struct Layout {
    /// The whole type, such as `SmoothUnion<Sphere,Box>` or `UnionOf<{Box,Sphere}>`. It names a type across scenes.
    std::string name;
    /// The Slang struct without its arguments, such as `UnionOf`, by its `TypeInfo::slangName`. Empty for a set of
    /// parts.
    std::string structName;
    /// What a scene writes after `type =`, such as `Union`.
    std::string sceneName;
    /// The types of the generic parameters; or, for a set of parts, its distinct types in order of their names.
    std::vector<const Layout*> arguments;
    std::vector<Field> fields;
    uint32_t words = 0;
    /// Set for the textures that a plain number or colour stands for. Their first field holds it.
    bool isConstantTexture = false;
    /// The struct has fields that a scene cannot set, such as a matrix, which keep what their initializers say.
    bool hasFixedFields = false;
    /// The struct implements IDifferentiable.
    bool isDifferentiable = true;

    bool isParts() const { return structName.empty(); }
    /// Null if there is none.
    const Field* field(std::string_view fieldName) const;
    /// Whether it has a field of this many floats.
    bool hasFloats(std::string_view fieldName, uint32_t count) const;
};

/// One value of a Slang type in the parameter buffer.
struct Record {
    const Layout* layout = nullptr;
    uint32_t quad = 0;
    /// The case of its kind's generated switch.
    uint32_t type = 0;

    uint32_t word() const { return quad * kWordsPerQuad; }
};

/// The numbers that a path names: a field, an element of an array or a component of a vector.
struct Value {
    /// As a scene file would spell it: a constant texture adds no step, and components are x, y, z and w.
    std::string path;
    /// Counted from the start of the parameter buffer.
    uint32_t word = 0;
    uint32_t count = 0;
    /// The field that holds the numbers. It is never a `Struct` or `Parts`.
    const Field* field = nullptr;
    /// These four take in the enclosing fields too: a texture field's limits hold for its constant.
    std::optional<Interval> range;
    std::optional<Interval> limits;
    bool differentiable = true;
    bool isColor = false;
    /// Set for an object's scale.
    bool isNeverZero = false;
};

/// 0 to 3 for "x" to "w", "r" to "a" and "0" to "3".
std::optional<uint32_t> componentIndex(std::string_view key);

/// Why `number` cannot be a value of this kind, such as "must be at least 0, not -1"; empty if it can.
std::string whyInvalid(double number, FieldKind kind, const std::optional<Interval>& limits);

} // namespace isograd
