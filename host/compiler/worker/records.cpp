#include "compiler/worker/records.h"

#include <algorithm>

namespace isograd {
namespace {

bool passesResultsIn(const FunctionDefinition& function, std::string_view type) {
    const auto isOutput = [&](Tokens parameter) {
        return mentions(parameter, {"out", "inout"}) && mentions(parameter, {type});
    };
    // Attributes are in square brackets, so the first round ones are the parameters'.
    return mentions(function.head.first(findOutside(function.head, {"("})), {type}) ||
           std::ranges::any_of(function.parameters, isOutput) ||
           (function.isDifferentiable() && mentions(function.body, {type}));
}

bool hasFloatFields(const StructDefinition& type, const std::vector<std::string_view>& records) {
    return std::ranges::any_of(declarationsIn(type.body), [&](Tokens member) {
        const Tokens head = member.first(findOutside(member, {"="}));
        return findOutside(head, {"(", "{", "static", "no_diff", "typealias", "typedef"}) == head.size() &&
               (mentionsFloats(head) || std::ranges::find_first_of(head, records, {}, &Token::text) != head.end());
    });
}

/// An extension may say what it implements.
bool isExtended(std::string_view type, Tokens tokens) {
    return std::ranges::adjacent_find(tokens, [&](const Token& first, const Token& second) {
               return first.text == "extension" && second.text == type;
           }) != tokens.end();
}

} // namespace

bool mentionsFloats(Tokens tokens) {
    return std::ranges::any_of(tokens, [](const Token& token) {
        // Shaders that began as GLSL define its names.
        const std::string_view stem = token.text.substr(0, token.text.find_first_of("234"));
        return stem == "float" || (stem.size() < token.text.size() && (stem == "vec" || stem == "mat"));
    });
}

std::string withDifferentiableRecords(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    const Definitions definitions = definitionsIn(tokens);
    std::vector<std::string_view> records;
    Insertions insertions;
    for (const StructDefinition& type : definitions.structs) {
        const std::string_view name = type.head.back().text;
        if (mentions(type.head, {":", "<"}) || !hasFloatFields(type, records) || isExtended(name, tokens))
            continue;
        records.push_back(name);
        if (std::ranges::any_of(definitions.functions, [&](const auto& each) { return passesResultsIn(each, name); }))
            insertions[name.end()] = " : IDifferentiable";
    }
    return withInsertions(source, insertions);
}

} // namespace isograd
