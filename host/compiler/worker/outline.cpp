#include "compiler/worker/outline.h"

#include "compiler/declarations.h"

namespace isograd {
namespace {

/// The doc comment may stand above the attributes or below them.
std::string docOf(Tokens declaration, size_t name) {
    for (const Token& token : declaration.first(name))
        if (!token.docBefore.empty())
            return token.docBefore;
    return declaration.back().docAfter;
}

void addFields(Tokens declaration, TypeOutline& type) {
    for (const Tokens declarator : declaratorsIn(declaration)) {
        const size_t equals = findOutside(declarator, {"="});
        const size_t name = nameIn(declarator.first(equals));
        if (name == equals)
            continue;
        FieldOutline& field = type.fields[std::string(declarator[name].text)];
        field.line = declarator[name].line;
        field.doc = docOf(declaration, &declarator[name] - declaration.data());
        field.isNoDiff = findOutside(declaration, {"no_diff"}) < findOutside(declaration, {"="});
        if (equals + 1 < declarator.size())
            field.initializer = {declarator[equals + 1].text.begin(), declarator.back().text.end()};
    }
}

TypeOutline membersOf(Tokens declaration) {
    TypeOutline type;
    for (const Tokens member : declarationsIn(bodyOf(declaration))) {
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
