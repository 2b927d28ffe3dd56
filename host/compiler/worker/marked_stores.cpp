#include "compiler/worker/marked_stores.h"

#include "base/hash.h"
#include "compiler/worker/records.h"
#include "compiler/worker/watched_stores.h"

#include <fmt/core.h>

namespace isograd {
namespace {

// The first argument of `_like` only gives the type.
constexpr std::string_view kMarkers = R"(
[Differentiable] T {0}<T : IDifferentiable>(T value) {{ return value; }}
T {0}<T>(T value) {{ return value; }}
[Differentiable] T {0}_like<T : IDifferentiable>(no_diff T like, T value) {{ return value; }}
T {0}_like<T>(T like, T value) {{ return value; }}
)";

/// A call gives a derivative, or else is an error that must stay as it is.
bool mayLackDerivative(Tokens value) {
    for (size_t i = 0; i + 1 < value.size(); ++i)
        if (isWord(value[i].text) && value[i + 1].text == "(" && !mentionsFloats(value.subspan(i, 1)) &&
            !isOneOf(value[i], {"detach", "no_diff"}) && (i == 0 || value[i - 1].text != "no_diff"))
            return false;
    return !value.empty() && !mentions(value, {"{", "none"});
}

/// "float" for the `b` of `float a = 0, b = 0`. Empty if that name is not being declared.
std::string_view typeOfList(Tokens body, const Token& name) {
    size_t first = static_cast<size_t>(&name - body.data());
    if (first == 0 || body[first - 1].text != ",")
        return {};
    while (first > 0 && !isOneOf(body[first - 1], {";", "{", "}"}))
        --first;
    return mentionsFloats(body.subspan(first, 1)) ? body[first].text : body[first].text == "var" ? "var" : "";
}

std::set<std::string_view> passedByReference(const FunctionDefinition& function, const std::set<std::string>& writers) {
    std::set<std::string_view> names;
    for (size_t i = 0; i + 1 < function.body.size(); ++i)
        if (function.body[i + 1].text == "(" && writers.contains(std::string(function.body[i].text)))
            for (const Tokens argument : partsOf(inside(function.body, i + 1)))
                names.insert(argument.front().text);
    for (const Tokens parameter : function.parameters)
        if (const size_t name = nameIn(parameter); name < parameter.size() && mentions(parameter, {"out", "inout"}))
            names.insert(parameter[name].text);
    return names;
}

void markConstants(const FunctionDefinition& function, const std::set<std::string>& writers, const std::string& marker,
                   Insertions& insertions) {
    const std::set<std::string_view> names = passedByReference(function, writers);
    for (const Assignment& each : assignmentsIn(function.body)) {
        const bool isField = !each.isDeclaration && mentions(function.head, {"mutating"});
        if (!(isField || names.contains(each.variable)) || each.isCompound || each.isNoDiff ||
            !mayLackDerivative(each.value) || (each.isDeclaration && each.isPartial) ||
            mentions(each.target, {"+", "-", "("}))
            continue;
        const std::string_view type =
            each.isDeclaration ? each.target[0].text : typeOfList(function.body, each.target[0]);
        // A literal has the variable's type only once it is converted.
        const bool converts =
            each.isDeclaration ? mentionsFloats(each.target.first(1)) : !type.empty() && type != "var";
        insertions[each.value.front().text.begin()] += type.empty()
                                                           ? fmt::format(" {}_like({}, ", marker, spell(each.target))
                                                           : fmt::format(" {}({}(", marker, converts ? type : "");
        insertions[each.value.back().text.end()] += type.empty() ? ")" : "))";
    }
}

void markParts(const FunctionDefinition& function, const std::string& marker, Insertions& insertions) {
    std::set<std::string_view> variables;
    for (const Tokens tokens : {function.head, function.body})
        for (size_t i = 0; i + 1 < tokens.size(); ++i)
            if ((tokens[i].text == "var" || mentionsFloats(tokens.subspan(i, 1))) &&
                (i == 0 || tokens[i - 1].text != "no_diff"))
                variables.insert(tokens[i + 1].text);
    if (!mentions(function.body, {"if", "for", "while", "switch", "?"}))
        return;
    for (const Assignment& each : assignmentsIn(function.body)) {
        const Token* end = each.value.data() + each.value.size();
        if (each.isPartial && !each.isDeclaration && !each.value.empty() && variables.contains(each.variable) &&
            end != function.body.data() + function.body.size() && end->text == ";" &&
            each.target.data() != function.body.data() &&
            isOneOf(*(each.target.data() - 1), {";", "{", "}", ")", "else", ":"}))
            insertions[each.value.back().text.end()] += fmt::format(", {0} = {1}({0})", each.variable, marker);
    }
}

} // namespace

std::string withStoresMarked(std::string_view source, const std::vector<std::string_view>& visible) {
    std::set<std::string> writers;
    for (const std::string_view text : visible)
        for (const std::vector<Token> tokens = tokenize(text);
             const FunctionDefinition& function : definitionsIn(tokens).functions)
            if (mentions(function.head, {"inout"}))
                writers.insert(function.name);

    // Modules see each other's names.
    const std::string marker = "isograd_marked" + hashHex(source).substr(0, 8);
    const std::vector<Token> tokens = tokenize(source);
    Insertions insertions;
    for (const FunctionDefinition& function : definitionsIn(tokens).functions) {
        if (!function.isDifferentiatedBySlang())
            continue;
        markConstants(function, writers, marker, insertions);
        markParts(function, marker, insertions);
    }
    return withInsertions(source, insertions) + (insertions.empty() ? "" : fmt::format(kMarkers, marker));
}

} // namespace isograd
