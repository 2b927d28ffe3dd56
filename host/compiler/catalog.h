#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isograd {

/// Which of the library's interfaces a struct implements.
enum class TypeKind { Plain, Shape, Profile, Parts, Material, Texture, Light, Environment, Camera };

inline constexpr std::array<std::pair<const char*, TypeKind>, 8> kInterfaces = {
    {{"ISDF", TypeKind::Shape},
     {"IProfile", TypeKind::Profile},
     {"IParts", TypeKind::Parts},
     {"IMaterial", TypeKind::Material},
     {"ITexture", TypeKind::Texture},
     {"ILight", TypeKind::Light},
     {"IEnvironment", TypeKind::Environment},
     {"ICamera", TypeKind::Camera}}};

/// The kind that goes with "ISDF", "ITexture" and so on; Plain for any other name.
TypeKind kindOfInterface(std::string_view interfaceName);

enum class ScalarKind { Float, Int, Uint, Bool };

/// The type of a field, or a generic argument.
struct FieldType {
    enum class Form {
        Numeric,   ///< float, int3, bool...
        Struct,    ///< Image, Translate<Sphere>
        Parameter, ///< One of the enclosing struct's generic parameters.
        Other,     ///< What a scene cannot hold: a matrix, a buffer, an enum, a double, an array of arrays.
    };

    Form form = Form::Other;
    ScalarKind scalar = ScalarKind::Float; ///< For Numeric.
    int components = 1;                    ///< For Numeric: 1 for a scalar, up to 4.
    int arrayLength = 0;                   ///< 0 if it is not an array. If it is, the rest describes an element.
    std::string name;                      ///< "float3", "Translate", "A": as users write it, less generic arguments.
    std::string slangName;                 ///< See TypeInfo::slangName.
    std::vector<FieldType> arguments;      ///< For a generic Struct.
};

/// [Range(0, 1)] has the name "Range" and two numbers; [LengthIn("x")] has one string.
struct Attribute {
    std::string name;
    std::vector<float> numbers;
    std::vector<std::string> strings;
};

/// What structs and fields have in common.
struct Declaration {
    std::string name;
    std::string doc; ///< The `///` lines above it, or the `///<` after it, without slashes and joined by "\n".
    int line = 0;
    std::vector<Attribute> attributes;

    /// Null if it has none of that name.
    const Attribute* attribute(std::string_view attributeName) const;
};

/// Stands for an initializer that a macro wrote.
constexpr const char* kHiddenInitializer = "?";

struct FieldInfo : Declaration {
    FieldType type;
    std::string initializer; ///< The source text after "=", or empty.
    bool isNoDiff = false;
    bool isConst = false;
    bool isStatic = false;
};

struct GenericParameter {
    std::string name;
    std::vector<std::string> constraints; ///< Names of interfaces.
    TypeKind kind = TypeKind::Plain;      ///< What the constraints ask for.
    bool isValue = false;                 ///< `let N : int`
};

/// A struct of the library or of a user's module.
struct TypeInfo : Declaration {
    /// What generated code must call it. It differs from `name` for a user's type whose name the library has too.
    std::string slangName;
    TypeKind kind = TypeKind::Plain;
    std::filesystem::path file;
    bool isUser = false;
    bool isHidden = false;              ///< A library type whose name a user's type has taken.
    bool hasConstructor = false;        ///< It declares an __init.
    bool hasDefaultConstructor = false; ///< It declares an __init with no parameters.
    bool isDifferentiable = true;       ///< It implements IDifferentiable.
    std::vector<GenericParameter> parameters;
    std::vector<FieldInfo> fields;
    std::vector<std::string> methods; ///< Those that it declares itself, not the interface's defaults.

    const FieldInfo* field(std::string_view fieldName) const;
    bool declares(std::string_view method) const;
};

/// Every struct that a scene can name. It is all that the host knows about shapes, materials and the rest.
struct Catalog {
    std::vector<TypeInfo> types; ///< The library's and then the users', each file's in order of declaration.
    /// For each user module, the name under which generated code imports it: `import NAME;`.
    std::vector<std::string> userImports;
    /// Every source file that was read, so that a change to one can be watched for.
    std::vector<std::filesystem::path> files;
    /// Of the contents of those that make up the module `isograd`.
    std::string libraryHash;

    /// The type that users mean by `name`, or null.
    const TypeInfo* find(std::string_view name) const;
    /// The type that a FieldType::slangName refers to, hidden or not, or null.
    const TypeInfo* findBySlangName(std::string_view slangName) const;
    /// The types of a kind that are not hidden.
    std::vector<const TypeInfo*> ofKind(TypeKind kind) const;
};

} // namespace isograd
