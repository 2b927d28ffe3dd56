#pragma once

// Slang traces where a derivative is lost only through values, and not through memory. A variable lies in memory if it
// is assigned in parts, or is or becomes an `out` argument. Slang does trace the arguments of each differentiable call,
// so passing all that is stored in such variables through one makes its check complete.

#include "compiler/worker/definitions.h"

#include <optional>

namespace isograd {

/// `p.x += value`, or `float3 p = value`.
struct Assignment {
    std::string_view variable;
    std::string_view member; ///< The last one that is named, if any is.
    bool isPartial = false;
    bool isDeclaration = false;
    bool isNoDiff = false;
    /// As in `+=`.
    bool isCompound = false;
    /// For a declaration, it begins with the word before the variable.
    Tokens target;
    Tokens value;
};

std::vector<Assignment> assignmentsIn(Tokens body);

/// The fields that are declared `no_diff`.
std::set<std::string_view> noDiffFieldsIn(Tokens file);

struct StoreRules {
    std::set<std::string_view> writers;      ///< Functions that may write to their arguments.
    std::set<std::string_view> noDiffFields; ///< What is stored in these needs no derivative.
};

/// A copy of a module that is only for checking.
struct WatchedStores {
    std::string text;
    std::map<int, const FunctionDefinition*> functionsByLine; ///< Each starts a line of its own.
};

/// There is none if no differentiable function stores anything in memory. `source` must need no preprocessing.
std::optional<WatchedStores> watchStores(std::string_view source, const Definitions& definitions,
                                         const StoreRules& rules);

} // namespace isograd
