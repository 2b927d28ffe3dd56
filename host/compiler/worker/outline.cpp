#include "compiler/worker/outline.h"

#include "compiler/worker/tokens.h"

#include <algorithm>
#include <span>

namespace isograd {
namespace {

using Tokens = std::span<const Token>;

bool isOneOf(const Token& token, std::initializer_list<std::string_view> texts) {
    return std::find(texts.begin(), texts.end(), token.text) != texts.end();
}

/// The index after token `i`, or after the whole bracket that it opens.
size_t skip(Tokens tokens, size_t i) {
    int depth = 0;
    do {
        depth += int{isOneOf(tokens[i], {"(", "[", "{"})} - int{isOneOf(tokens[i], {")", "]", "}"})};
    } while (++i < tokens.size() && depth > 0);
    return i;
}

/// The index of the first of `texts` outside brackets, or the number of tokens.
size_t findOutside(Tokens tokens, std::initializer_list<std::string_view> texts) {
    size_t i = 0;
    while (i < tokens.size() && !isOneOf(tokens[i], texts))
        i = skip(tokens, i);
    return i;
}

/// Splits a file or a struct's body. A declaration ends at ";", or with braces that are not an initialiser.
std::vector<Tokens> declarationsIn(Tokens tokens) {
    std::vector<Tokens> declarations;
    while (!tokens.empty()) {
        size_t last = findOutside(tokens, {";", "{"});
        const bool isFunction = findOutside(tokens.first(last), {"("}) < findOutside(tokens.first(last), {"="});
        const bool isType = findOutside(tokens.first(last), {"struct"}) < last;
        if (!isFunction && !isType && findOutside(tokens.first(last), {"="}) < last)
            last = findOutside(tokens, {";"});
        const size_t end = last < tokens.size() ? skip(tokens, last) : last;
        declarations.push_back(tokens.first(end));
        tokens = tokens.subspan(end);
    }
    return declarations;
}

/// The doc comment may stand above the attributes or below them.
std::string docOf(Tokens declaration, size_t name) {
    for (const Token& token : declaration.first(name))
        if (!token.docBefore.empty())
            return token.docBefore;
    return declaration.back().docAfter;
}

/// The index of the word that ends `head`, before any generic parameters or array sizes; its size if there is none.
size_t nameIn(Tokens head) {
    size_t name = head.size();
    int angles = 0;
    for (size_t i = 0; i < head.size() && (angles > 0 || head[i].text != ":"); i = skip(head, i)) {
        angles += int{head[i].text == "<"} - int{head[i].text == ">"};
        if (angles == 0 && isWord(head[i].text))
            name = i;
    }
    return name;
}

/// The length of `a = 1` in `a = 1, b = 2;`. The comma in `Pair<A, B>` is followed by neither "=", "," nor ";".
size_t declaratorLength(Tokens tokens) {
    size_t i = 0;
    while (i < tokens.size() && tokens[i].text != ";" &&
           !(tokens[i].text == "," && i + 2 < tokens.size() && isOneOf(tokens[i + 2], {"=", ",", ";", "["})))
        i = skip(tokens, i);
    return i;
}

void addFields(Tokens declaration, TypeOutline& type) {
    for (Tokens rest = declaration; !rest.empty();) {
        const Tokens declarator = rest.first(declaratorLength(rest));
        rest = rest.subspan(std::min(declarator.size() + 1, rest.size()));
        const size_t equals = findOutside(declarator, {"="});
        const size_t name = nameIn(declarator.first(equals));
        if (name == equals)
            continue;
        FieldOutline& field = type.fields[std::string(declarator[name].text)];
        field.line = declarator[name].line;
        field.doc = docOf(declaration, &declarator[name] - declaration.data());
        if (equals + 1 < declarator.size())
            field.initializer = {declarator[equals + 1].text.begin(), declarator.back().text.end()};
    }
}

TypeOutline membersOf(Tokens declaration) {
    TypeOutline type;
    const size_t open = findOutside(declaration, {"{"});
    if (open + 2 > declaration.size())
        return type;
    for (const Tokens member : declarationsIn(declaration.subspan(open + 1, declaration.size() - open - 2))) {
        const size_t stop = findOutside(member, {"(", "=", "{"});
        if (stop == member.size() || member[stop].text == "=")
            addFields(member, type);
        else if (const size_t name = nameIn(member.first(stop)); name < stop && member[stop].text == "(")
            type.methods.emplace_back(member[name].text);
        if (stop > 0 && stop + 1 < member.size() && member[stop - 1].text == "__init" && member[stop + 1].text == ")")
            type.hasDefaultConstructor = true;
    }
    return type;
}

void addConstants(Tokens declaration, std::vector<std::string>& names) {
    const size_t stop = findOutside(declaration, {"(", "="});
    if (stop == declaration.size() || declaration[stop].text != "=" || findOutside(declaration, {"static"}) > stop)
        return;
    TypeOutline constants;
    addFields(declaration, constants);
    for (const auto& [name, field] : constants.fields)
        names.push_back(name);
}

std::string importedFile(Tokens name) {
    std::string file;
    for (const Token& token : name.first(findOutside(name, {";"}))) {
        if (token.text.starts_with('"'))
            file += token.text.substr(1, token.text.find('"', 1) - 1);
        else
            file += token.text == "." ? "/" : token.text;
    }
    return file.ends_with(".slang") || file.ends_with(".h") || file.ends_with(".slangh") ? file : file + ".slang";
}

} // namespace

Outline outlineOf(std::string_view source) {
    Outline outline;
    const std::vector<Token> tokens = tokenize(source);
    for (const Tokens declaration : declarationsIn(tokens)) {
        const size_t keyword =
            findOutside(declaration, {"struct", "interface", "enum", "typealias", "extension", "import", "__include"});
        if (keyword + 1 >= declaration.size()) {
            addConstants(declaration, outline.names);
            continue;
        }
        const std::string name(declaration[keyword + 1].text);
        if (isOneOf(declaration[keyword], {"import", "__include"})) {
            outline.imports.push_back(importedFile(declaration.subspan(keyword + 1)));
        } else if (declaration[keyword].text == "extension") {
            for (const std::string& method : membersOf(declaration).methods)
                outline.extensionMethods[name].push_back(method);
        } else if (isWord(name)) {
            outline.names.push_back(name);
            outline.types[name] = membersOf(declaration);
            outline.types[name].line = declaration[keyword + 1].line;
            outline.types[name].doc = docOf(declaration, keyword + 1);
        }
    }
    return outline;
}

} // namespace isograd
