#include "compiler/worker/watched_stores.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

constexpr std::string_view kWatchers = R"(
[Differentiable] T isograd_stored<T : IDifferentiable>(T value) { return value; }
T isograd_stored<T>(T value) { return value; }
)";

/// The index of the last token before the operator that ends with the "=" at `i`. There is none for a comparison.
std::optional<size_t> targetBefore(Tokens body, size_t i) {
    if (body[i].text != "=" || i == 0 || i + 1 == body.size() || body[i + 1].text == "=" ||
        isOneOf(body[i - 1], {"=", "<", ">", "!"}))
        return std::nullopt;
    return i > 1 && isOneOf(body[i - 1], {"+", "-", "*", "/", "%"}) ? i - 2 : i - 1;
}

/// Reads `a.b[i].c` from its end.
Assignment targetEndingAt(Tokens body, size_t i) {
    Assignment target;
    const size_t end = i + 1;
    for (int depth = 0; i > 0; --i) {
        depth += int{body[i].text == "]"} - int{body[i].text == "["};
        if (depth == 0 && isWord(body[i].text) && body[i - 1].text != ".")
            break;
        if (depth == 0 && isWord(body[i].text) && target.member.empty())
            target.member = body[i].text;
        target.isPartial = true;
    }
    target.variable = body[i].text;
    target.isDeclaration = i > 0 && isWord(body[i - 1].text) && !isOneOf(body[i - 1], {"else", "do", "return"});
    target.isNoDiff = target.isDeclaration && i > 1 && body[i - 2].text == "no_diff";
    target.target = body.first(end).subspan(target.isDeclaration ? i - 1 : i);
    return target;
}

std::set<std::string_view> variablesInMemory(const FunctionDefinition& function, const std::vector<Assignment>& all,
                                             const StoreRules& rules) {
    std::set<std::string_view> names;
    const Tokens body = function.body;
    for (size_t i = 0; i + 1 < body.size(); ++i) {
        if (!rules.writers.contains(body[i].text) || body[i + 1].text != "(")
            continue;
        for (const Tokens argument : partsOf(inside(body, i + 1)))
            names.insert(argument.front().text);
        if (i > 1 && body[i - 1].text == ".")
            names.insert(targetEndingAt(body, i).variable);
    }
    const bool writesFields = mentions(function.head, {"mutating", "__init"});
    for (const Assignment& assignment : all)
        if (assignment.isPartial || writesFields)
            names.insert(assignment.variable);
    for (const Tokens parameter : function.parameters)
        if (const size_t name = nameIn(parameter); name < parameter.size() && mentions(parameter, {"out", "inout"}))
            names.insert(parameter[name].text);

    for (const Assignment& assignment : all)
        if (assignment.isNoDiff || (writesFields && rules.noDiffFields.contains(assignment.variable)))
            names.erase(assignment.variable);
    for (const Tokens parameter : function.parameters)
        if (const size_t name = nameIn(parameter); name < parameter.size() && mentions(parameter, {"no_diff"}))
            names.erase(parameter[name].text);
    return names;
}

/// A list may fill `no_diff` fields, so only an array's is watched.
void watch(Tokens value, bool isArray, Insertions& insertions) {
    if (value.empty() || spell(value) == "none" || (value.front().text == "{" && !isArray))
        return;
    if (value.front().text == "{") {
        for (const Tokens element : partsOf(inside(value, 0)))
            watch(element, isArray, insertions);
        return;
    }
    insertions[value.front().text.begin()] += " isograd_stored(";
    insertions[value.back().text.end()] += ')';
}

} // namespace

std::vector<Assignment> assignmentsIn(Tokens body) {
    std::vector<Assignment> assignments;
    for (size_t i = 0; i < body.size(); ++i) {
        if (const std::optional<size_t> last = targetBefore(body, i)) {
            const Tokens rest = body.subspan(i + 1);
            const std::vector<Tokens> parts = partsOf(rest.first(findOutside(rest, {";", ")", "]", "}"})));
            assignments.push_back(targetEndingAt(body, *last));
            assignments.back().isCompound = *last + 1 != i;
            assignments.back().value = parts.empty() ? Tokens() : parts.front();
        }
    }
    return assignments;
}

std::set<std::string_view> noDiffFieldsIn(Tokens file) {
    std::set<std::string_view> names;
    for (const StructDefinition& type : definitionsIn(file).structs)
        for (const Tokens member : declarationsIn(type.body))
            if (findOutside(member, {"no_diff"}) < findOutside(member, {"(", "=", "{"}))
                for (const std::string_view name : namesDeclaredBy(member))
                    names.insert(name);
    return names;
}

std::optional<WatchedStores> watchStores(std::string_view source, const Definitions& definitions,
                                         const StoreRules& rules) {
    Insertions insertions;
    for (const FunctionDefinition& function : definitions.functions) {
        if (!function.isDifferentiatedBySlang())
            continue;
        const std::vector<Assignment> assignments = assignmentsIn(function.body);
        const std::set<std::string_view> names = variablesInMemory(function, assignments, rules);
        for (const Assignment& assignment : assignments)
            if (names.contains(assignment.variable) && !rules.noDiffFields.contains(assignment.member))
                watch(assignment.value, assignment.isDeclaration && assignment.isPartial, insertions);
    }
    if (insertions.empty())
        return std::nullopt;

    WatchedStores copy;
    int added = 0;
    for (const FunctionDefinition& function : definitions.functions) {
        insertions[function.head.front().text.begin()] += '\n';
        copy.functionsByLine[function.head.front().line + ++added] = &function;
    }
    copy.text = withInsertions(source, insertions).append(kWatchers);
    return copy;
}

} // namespace isograd
