#include "compiler/worker/anchors.h"

#include "base/hash.h"
#include "base/text.h"
#include "compiler/worker/definitions.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

struct Anchor {
    Scope scope;
    std::string parameters;
    std::string statement;
};

/// The parameter under another name, since its own may hide the function's, and it may have none.
std::string renamed(Tokens parameter, const std::string& name) {
    const size_t own = nameIn(parameter);
    bool isNamed = false;
    for (size_t i = 0; i < own; i = skip(parameter, i))
        isNamed |= !isOneOf(parameter[i], {"in", "out", "inout", "const", "no_diff", "["});
    if (own + 1 < parameter.size() && parameter[own + 1].text == ":")
        return fmt::format("{} {} {}", spell(parameter.first(own)), spell(parameter.subspan(own + 2)), name);
    if (!isNamed || own == parameter.size())
        return spell(parameter) + ' ' + name;
    return fmt::format("{} {}{}", spell(parameter.first(own)), name, spell(parameter.subspan(own + 1)));
}

/// An extension of an inner struct does not see what the outer one declares.
std::string qualified(const std::string& parameters, const Scope& scope) {
    Insertions insertions;
    std::string_view previous;
    for (const Token& token : tokenize(parameters)) {
        if (const auto owner = scope.outerNames.find(token.text); owner != scope.outerNames.end() && previous != ".")
            insertions[token.text.data()] = owner->second + '.';
        previous = token.text;
    }
    return withInsertions(parameters, insertions);
}

Anchor anchorOf(const FunctionDefinition& function) {
    std::vector<std::string> parameters;
    std::vector<std::string> names;
    for (const Tokens parameter : function.parameters) {
        names.push_back(fmt::format("a{}_", names.size()));
        parameters.push_back(std::string(trim(renamed(parameter, names.back()))));
    }
    const bool sets = mentions(function.body, {"set"});
    const char* form = function.isProperty              ? (sets ? "this.{0} = this.{0};" : "let value_ = this.{0};")
                       : function.name == "__subscript" ? (sets ? "this[{1}] = this[{1}];" : "let value_ = this[{1}];")
                       : function.name == "__init"      ? "This({1});"
                       : function.name == "operator()"  ? "this({1});"
                                                        : "{0}({1});";
    return {function.scope, qualified(join(parameters, ", "), function.scope),
            fmt::format(fmt::runtime(form), function.name, join(names, ", "))};
}

/// For the constructor that Slang writes from the fields. It has no statement if there is none to anchor.
Anchor anchorOf(const StructDefinition& type) {
    // Only what implements an interface can be differentiable.
    if (!mentions(type.head, {":"}) || mentions(type.body, {"__init"}))
        return {};
    std::vector<std::string> fields;
    for (const Tokens member : declarationsIn(type.body)) {
        const Tokens head = member.first(findOutside(member, {"="}));
        if (findOutside(head, {"(", "{", "static", "typealias", "typedef", "property"}) < head.size())
            continue;
        // Which of these the constructor takes depends on more than the struct's text.
        if (mentions(head, {"private", "internal", "const", "let"}) ||
            mentions(head, {"public"}) != mentions(type.head, {"public"}))
            continue;
        for (const std::string_view name : namesDeclaredBy(member))
            fields.push_back(fmt::format("this.{}", name));
    }
    return {type.scope, "", fields.empty() ? "" : fmt::format("This value_ = {{ {} }};", join(fields, ", "))};
}

std::string write(const Anchor& anchor) {
    // Several files may make one module, so a count would not give distinct names.
    const std::string hash = hashHex(anchor.scope.type + anchor.parameters + anchor.statement).substr(0, 8);
    std::string text =
        fmt::format("[TreatAsDifferentiable] void anchor_{}({}) {{ {} }}", hash, anchor.parameters, anchor.statement);
    if (!anchor.scope.type.empty())
        text = fmt::format("extension {} {{ [mutating] {} }}", anchor.scope.type, text);
    std::string opening;
    for (const std::string& space : anchor.scope.namespaces)
        opening += fmt::format("namespace {} {{ ", space);
    return opening + text + std::string(anchor.scope.namespaces.size(), '}') + '\n';
}

} // namespace

std::string anchorsFor(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    const Definitions definitions = definitionsIn(tokens);
    const std::set<std::string_view> given = namesGivenDerivatives(tokens);
    std::vector<Anchor> anchors;
    for (const FunctionDefinition& function : definitions.functions)
        if (function.isDifferentiable() || given.contains(function.name))
            anchors.push_back(anchorOf(function));
    for (const StructDefinition& type : definitions.structs)
        anchors.push_back(anchorOf(type));
    std::erase_if(anchors, [](const Anchor& anchor) {
        return anchor.statement.empty() || anchor.scope.isGeneric || anchor.scope.isPrivate;
    });

    std::string text;
    for (const Anchor& anchor : anchors)
        if (const std::string line = write(anchor); text.find(line) == std::string::npos)
            text += line;
    return text;
}

} // namespace isograd
