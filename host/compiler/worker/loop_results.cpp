#include "compiler/worker/loop_results.h"

#include "compiler/worker/watched_stores.h"

#include <algorithm>
#include <cctype>

namespace isograd {
namespace {

/// The variables and parameters that are single floats.
std::set<std::string_view> floatsOf(const FunctionDefinition& function) {
    std::set<std::string_view> floats;
    for (const Tokens tokens : {function.head, function.body}) {
        for (size_t i = 0; i + 2 < tokens.size(); ++i) {
            const bool isInferred =
                tokens[i].text == "var" && i + 3 < tokens.size() &&
                (tokens[i + 3].text == "float" || std::isdigit(static_cast<unsigned char>(tokens[i + 3].text[0])) != 0);
            if ((tokens[i].text != "float" && !isInferred) || !isWord(tokens[i + 1].text))
                continue;
            const Tokens rest = tokens.subspan(i + 1);
            for (const Tokens part : partsOf(rest.first(findOutside(rest, {";", ")"}))))
                if (part.size() == 1 || part[1].text == "=")
                    floats.insert(part.front().text);
        }
    }
    return floats;
}

/// Whether the variable at `i` is a factor or a divisor, or is copied to one that may be.
bool isFactor(Tokens body, size_t i) {
    size_t before = i - 1;
    size_t after = i + 1;
    if (body[before].text == "(" && body[after].text == ")" &&
        (!isWord(body[i - 2].text) || body[i - 2].text == "float")) {
        before -= body[i - 2].text == "float" ? 2 : 1;
        ++after;
    }
    if (after == body.size() || body[before].text == "." || isOneOf(body[after], {".", "[", "(", "="}))
        return false;
    const bool isScaled = isOneOf(body[after], {"*", "/"}) && after + 1 < body.size() && body[after + 1].text != "=";
    return isScaled || isOneOf(body[before], {"*", "/"}) || (body[before].text == "=" && body[after].text == ";");
}

} // namespace

std::string withLoopResultsCopied(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    Insertions insertions;
    for (const FunctionDefinition& function : definitionsIn(tokens).functions) {
        const auto loop = std::ranges::find_if(function.body, [](const Token& token) {
            return isOneOf(token, {"for", "while", "do"});
        });
        if (loop == function.body.end() || !function.isDifferentiatedBySlang())
            continue;
        const Tokens rest(loop, function.body.end());
        const std::set<std::string_view> floats = floatsOf(function);
        std::set<std::string_view> results;
        for (const Assignment& assignment : assignmentsIn(rest))
            if (!assignment.isDeclaration && floats.contains(assignment.variable))
                results.insert(assignment.variable);
        for (size_t i = 3; i + 1 < rest.size(); ++i) {
            if (results.contains(rest[i].text) && isFactor(rest, i)) {
                insertions[rest[i].text.begin()] += "(-(-";
                insertions[rest[i].text.end()] += "))";
            }
        }
    }
    return withInsertions(source, insertions);
}

} // namespace isograd
