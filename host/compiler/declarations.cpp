#include "compiler/declarations.h"

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

/// The length of `a = 1` in `a = 1, b = 2;`. The comma in `Pair<A, B>` is followed by neither "=", "," nor ";".
size_t declaratorLength(Tokens tokens) {
    size_t i = 0;
    while (i < tokens.size() && tokens[i].text != ";" &&
           !(tokens[i].text == "," && i + 2 < tokens.size() && isOneOf(tokens[i + 2], {"=", ",", ";", "["})))
        i = skip(tokens, i);
    return i;
}

} // namespace

bool isOneOf(const Token& token, Texts texts) {
    return std::ranges::find(texts, token.text) != texts.end();
}

bool mentions(Tokens tokens, Texts texts) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return isOneOf(token, texts); });
}

size_t skip(Tokens tokens, size_t i) {
    int depth = 0;
    do {
        depth += int{isOneOf(tokens[i], {"(", "[", "{"})} - int{isOneOf(tokens[i], {")", "]", "}"})};
    } while (++i < tokens.size() && depth > 0);
    return i;
}

Tokens inside(Tokens tokens, size_t open) {
    const size_t length = open < tokens.size() ? skip(tokens, open) - open : 0;
    return length < 2 ? Tokens() : tokens.subspan(open + 1, length - 2);
}

size_t findOutside(Tokens tokens, Texts texts) {
    size_t i = 0;
    while (i < tokens.size() && !isOneOf(tokens[i], texts))
        i = skip(tokens, i);
    return i;
}

std::vector<Tokens> declarationsIn(Tokens tokens) {
    std::vector<Tokens> declarations;
    while (!tokens.empty()) {
        size_t last = findOutside(tokens, {";", "{"});
        const Tokens head = tokens.first(last);
        if (findOutside(head, {"="}) < findOutside(head, {"(", "operator"}) && findOutside(head, {"struct"}) == last)
            last = findOutside(tokens, {";"});
        const size_t end = last < tokens.size() ? skip(tokens, last) : last;
        declarations.push_back(tokens.first(end));
        tokens = tokens.subspan(end);
    }
    return declarations;
}

Tokens bodyOf(Tokens declaration) {
    return inside(declaration, findOutside(declaration, {"{"}));
}

std::vector<Tokens> declaratorsIn(Tokens declaration) {
    std::vector<Tokens> declarators;
    while (!declaration.empty()) {
        declarators.push_back(declaration.first(declaratorLength(declaration)));
        declaration = declaration.subspan(std::min(declarators.back().size() + 1, declaration.size()));
    }
    return declarators;
}

std::vector<std::string_view> namesDeclaredBy(Tokens declaration) {
    std::vector<std::string_view> names;
    for (const Tokens declarator : declaratorsIn(declaration)) {
        const Tokens head = declarator.first(findOutside(declarator, {"="}));
        if (const size_t name = nameIn(head); name < head.size())
            names.push_back(head[name].text);
    }
    return names;
}

std::vector<Tokens> partsOf(Tokens list) {
    std::vector<Tokens> parts;
    size_t start = 0;
    for (size_t i = 0; i <= list.size(); i = i < list.size() ? skip(list, i) : i + 1) {
        const bool isGeneric = i + 3 < list.size() && list[i + 2].text == ">" && list[i + 3].text == "(" &&
                               mentions(list.subspan(start, i - start), {"<"});
        if (i < list.size() && (list[i].text != "," || isGeneric))
            continue;
        if (i > start)
            parts.push_back(list.subspan(start, i - start));
        start = i + 1;
    }
    return parts;
}

size_t nameIn(Tokens head) {
    size_t name = head.size();
    int angles = 0;
    for (size_t i = 0; i < head.size(); i = skip(head, i)) {
        if (head[i].text == ":" && i + 1 < head.size() && head[i + 1].text == ":")
            ++i;
        else if (head[i].text == ":" && angles == 0)
            break;
        angles += int{head[i].text == "<"} - int{head[i].text == ">"};
        if (angles == 0 && isWord(head[i].text))
            name = i;
    }
    return name;
}

std::string spell(Tokens tokens) {
    std::string text;
    for (size_t i = 0; i < tokens.size(); ++i)
        text.append(i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin() ? " " : "").append(tokens[i].text);
    return text;
}

std::string withInsertions(std::string_view source, const Insertions& insertions) {
    std::string text;
    const char* copied = source.begin();
    for (const auto& [place, inserted] : insertions)
        text.append(std::exchange(copied, place), place).append(inserted);
    return text.append(copied, source.end());
}

} // namespace isograd
