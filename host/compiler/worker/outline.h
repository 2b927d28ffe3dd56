#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

struct FieldOutline {
    int line = 0;
    std::string doc;
    std::string initializer;
    bool isNoDiff = false;
};

struct TypeOutline {
    int line = 0;
    std::string doc;
    std::map<std::string, FieldOutline> fields;
    std::vector<std::string> methods; ///< With "__init" if it has a constructor.
    bool hasDefaultConstructor = false;
};

/// What a Slang file says and reflection does not: comments, initialisers and which methods are written out. It is also
/// known before the file is compiled, in time to rename types.
struct Outline {
    std::map<std::string, TypeOutline> types; ///< Structs, interfaces, enums and aliases at the top level.
    std::map<std::string, std::vector<std::string>> extensionMethods;
    std::vector<std::string> names;   ///< Of those types and of the constants at the top level.
    std::vector<std::string> imports; ///< As relative file names: "a/b.slang" for `import a.b;`.
};

/// Accepts any text. It skips preprocessor lines, and what it does not understand.
Outline outlineOf(std::string_view source);

} // namespace isograd
