#pragma once

#include "codegen/nesting.h"

#include <map>

namespace isograd {

/// For some of a scene's types, another that is loaded from the same place.
using StandIns = std::map<const Layout*, Layout>;

/// Kernels may read this far beyond a record: two quads before they know its size, and more into a stand-in.
constexpr uint32_t kPaddingQuads = 4;

/// Writes the Slang that turns records into values: a function for each type, and a struct for each set of parts.
/// Its own names end in an underscore, so that they hide none of a user's.
class Loaders {
public:
    explicit Loaders(const Catalog& catalog, StandIns standIns = {});
    Loaders(const Loaders&) = delete;
    Loaders& operator=(const Loaders&) = delete;

    /// The function that loads a record of this type from a parameter source. The first call writes it.
    std::string functionFor(const Layout& type);
    /// What that returns, inside something that is generic over the parameter source `Source_`.
    std::string resultFor(const Layout& type) { return spell(nesting_.shallow(type)); }

    /// All that has been written.
    const std::string& text() const { return text_; }

private:
    /// The statements of one loader.
    struct Body {
        std::string text;
        int variables = 0;
    };

    std::string spell(const Layout& type);
    /// Declares a variable and fills it from `word` on. Returns its name.
    std::string load(const Layout& type, uint32_t word, bool differentiable, Body& body);
    void assign(const std::string& variable, const Field& field, uint32_t word, bool differentiable, Body& body);
    /// Applies a type's initializers, out of the sight of autodiff.
    std::string functionForDefault(const Layout& type);
    /// Loads a type that has const fields, out of the sight of autodiff.
    std::string functionForConst(const Layout& type, uint32_t word);
    std::string structForParts(const Layout& parts);
    std::string structWithoutConst(const Layout& type);

    StandIns standIns_;
    Nesting nesting_;
    std::map<const Layout*, std::string> functions_;
    std::map<const Layout*, std::string> structs_;
    std::map<const Layout*, std::string> defaults_;
    int constFunctions_ = 0;
    std::string text_;
};

/// Such as "float3", for a field of numbers.
std::string numericType(const Field& field);

/// Returns one of the expressions, chosen by the variable `type`.
std::string returnOneOf(const std::vector<std::string>& expressions, std::string_view indent);

/// A line that imports each.
std::string importsOf(const std::vector<std::string>& modules);

} // namespace isograd
