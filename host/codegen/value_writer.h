#pragma once

#include "codegen/nesting.h"

#include <map>

namespace isograd {

/// Writes the Slang functions that make values of a scene's types, field by field. It alone knows how each kind of
/// field is spelled and filled; a subclass says where the numbers and the parts come from. The names that it makes up
/// end in an underscore, so that they hide none of a user's.
class ValueWriter {
public:
    ValueWriter(const ValueWriter&) = delete;
    ValueWriter& operator=(const ValueWriter&) = delete;
    virtual ~ValueWriter() = default;

    /// The type that a function for `type` returns.
    std::string resultFor(const Layout& type) { return spell(nesting_.shallow(type)); }

    /// All that has been written.
    const std::string& text() const { return text_; }

protected:
    enum class Numbers {
        /// Functions are differentiable, and generic over their argument `Source_ source`, which is an IParameters.
        FromSource,
        Literal
    };

    /// The statements of one function.
    struct Body {
        bool isDifferentiable = false;
        std::string text = {};
        int variables = 0;
    };

    ValueWriter(const Catalog& catalog, Numbers numbers);

    /// Writes a function that returns the value at `word`, and returns its name.
    std::string writeFunction(const Layout& type, uint32_t word);
    void declare(const std::string& code) { text_ += code; }

    /// An expression for one word of a field, of the type float.
    virtual std::string number(const Field& field, uint32_t word) = 0;
    /// An expression for the tensor whose index is at `word`.
    virtual std::string tensor(const Field& field, uint32_t word) = 0;
    /// The same for an image.
    virtual std::string image(const Field& field, uint32_t word) = 0;
    /// The same for a mesh.
    virtual std::string triangles(const Field& field, uint32_t word) = 0;
    /// The struct that holds a set of parts.
    virtual std::string partsType(const Layout& parts) = 0;
    /// Statements that fill a variable of that struct, for the field at `word`.
    virtual std::string fillParts(const std::string& variable, const Field& field, uint32_t word, const Body& body) = 0;
    /// Statements that finish the variable for a field that holds a struct.
    virtual std::string finishStruct(const std::string& /*variable*/, const Field& /*field*/) { return ""; }

private:
    std::string spell(const Layout& type);
    /// Declares a variable and fills it from `word` on. Returns its name.
    std::string build(const Layout& type, uint32_t word, bool differentiable, Body& body);
    void assign(const std::string& variable, const Field& field, uint32_t word, bool differentiable, Body& body);
    std::string element(const Field& field, uint32_t word, bool differentiable, Body& body);
    std::string numbersOf(const Field& field, uint32_t word, bool hidesDerivatives);
    /// Both return a call that autodiff must not see into. The first applies a type's initializers.
    std::string callForDefault(const Layout& type);
    std::string callForConst(const Layout& type, uint32_t word);
    std::string twinWithoutConst(const Layout& type);
    /// `text` if functions have a source, and else nothing.
    const char* withSource(const char* text) const { return hasSource_ ? text : ""; }

    bool hasSource_;
    Nesting nesting_;
    std::map<const Layout*, std::string> twins_;
    std::map<const Layout*, std::string> defaults_;
    int functions_ = 0;
    std::string text_;
};

/// Returns one of the expressions, chosen by the variable `type`. An empty one is never chosen.
std::string returnOneOf(const std::vector<std::string>& expressions, std::string_view indent);

/// A line that imports each.
std::string importsOf(const std::vector<std::string>& modules);

} // namespace isograd
