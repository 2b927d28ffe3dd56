#pragma once

#include "compiler/declarations.h"

#include <set>

namespace isograd {

/// Where a definition stands.
struct Scope {
    std::vector<std::string> namespaces;
    std::string type;       ///< "Outer.Inner", or what an extension extends. Empty outside types.
    bool isGeneric = false; ///< Also for an interface, and for a function with generic parameters of its own.
    bool isPrivate = false;
    /// The types and constants of the structs around `type`, each with its struct.
    std::map<std::string_view, std::string> outerNames;
};

/// A function, a method, a constructor, a subscript or a property, with a body.
struct FunctionDefinition {
    Scope scope;
    std::string name; ///< "dist", "operator+", "__init" or "__subscript".
    int line = 0;
    Tokens head;                    ///< All before the body.
    std::vector<Tokens> parameters; ///< Without default values.
    Tokens body;
    bool isProperty = false;

    /// Whether its attributes give it a derivative.
    bool isDifferentiable() const;
    /// Whether that is made from its body.
    bool isDifferentiatedBySlang() const;
    /// "Blob.dist".
    std::string fullName() const;
};

struct StructDefinition {
    Scope scope; ///< That of its members.
    Tokens head;
    Tokens body;
};

struct Definitions {
    std::vector<FunctionDefinition> functions;
    std::vector<StructDefinition> structs;
};

/// The functions that a `[BackwardDerivativeOf(f)]` or the like gives a derivative from afar.
std::set<std::string_view> namesGivenDerivatives(Tokens tokens);

/// Those of a file at any depth, in order. They refer to `tokens`.
Definitions definitionsIn(Tokens tokens);

} // namespace isograd
