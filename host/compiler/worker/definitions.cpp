#include "compiler/worker/definitions.h"

#include "base/text.h"

namespace isograd {
namespace {

std::vector<Tokens> parametersIn(Tokens list) {
    std::vector<Tokens> parameters;
    while (!list.empty() && spell(list) != "void") {
        size_t end = 0;
        for (int angles = 0; end < list.size() && (angles > 0 || !isOneOf(list[end], {",", "="}));
             end = skip(list, end))
            angles += int{list[end].text == "<"} - int{list[end].text == ">"};
        parameters.push_back(list.first(end));
        // A comma in the `vector<float, 3>(0)` of a default value is followed by a ">" that nothing opened.
        for (list = list.subspan(end); !list.empty();) {
            list = list.subspan(std::min(findOutside(list, {","}) + 1, list.size()));
            const size_t next = findOutside(list, {"<", ">", "="});
            if (next == list.size() || list[next].text != ">")
                break;
        }
    }
    return parameters;
}

void addFunction(Tokens head, Tokens body, Scope scope, Definitions& found) {
    const size_t keyword = findOutside(head, {"operator", "property"});
    const bool isOperator = keyword + 2 < head.size() && head[keyword].text == "operator";
    // The first brackets of `operator()` belong to its name.
    const size_t from = isOperator ? skip(head, keyword + 1) : 0;
    const size_t open = from + findOutside(head.subspan(from), {"("});
    const size_t name = isOperator ? keyword : nameIn(head.first(open));
    const bool isProperty = open == head.size() && keyword < head.size();
    if (name >= open || (open == head.size() && !isProperty))
        return;
    size_t nameEnd = isOperator ? from : name + 1;
    while (isOperator && nameEnd < open && !(nameEnd + 1 < open && isWord(head[nameEnd + 1].text)))
        ++nameEnd;
    scope.isGeneric |= nameEnd < open && !isProperty;
    found.functions.push_back({.scope = std::move(scope),
                               .name = replaceAll(spell(head.subspan(name, nameEnd - name)), " ", ""),
                               .line = head[name].line,
                               .head = head,
                               .parameters = parametersIn(inside(head, open)),
                               .body = body,
                               .isProperty = isProperty});
}

/// The types and constants among a struct's members.
std::vector<std::string_view> staticNamesIn(Tokens members) {
    std::vector<std::string_view> names;
    for (const Tokens member : declarationsIn(members)) {
        const Tokens head = member.first(findOutside(member, {"(", "=", "{", ";"}));
        if (nameIn(head) < head.size() && mentions(head, {"struct", "enum", "typealias", "typedef", "const"}))
            names.push_back(head[nameIn(head)].text);
    }
    return names;
}

void addDefinitions(Tokens tokens, const Scope& outer, Definitions& found) {
    for (const Tokens declaration : declarationsIn(tokens)) {
        if (declaration.back().text != "}")
            continue;
        const Tokens head = declaration.first(findOutside(declaration, {"{"}));
        const Tokens body = bodyOf(declaration);
        Scope scope = outer;
        scope.isGeneric |= mentions(head, {"__generic", "interface"});
        scope.isPrivate |= mentions(head, {"private"});
        const size_t keyword = findOutside(head, {"struct", "interface", "extension", "namespace"});
        if (keyword + 1 >= head.size()) {
            addFunction(head, body, scope, found);
            continue;
        }
        const Tokens rest = head.subspan(keyword + 1);
        if (head[keyword].text == "namespace") {
            scope.namespaces.push_back(spell(rest));
        } else if (head[keyword].text == "extension") {
            const size_t name = nameIn(rest);
            scope.type = spell(rest.first(name + findOutside(rest.subspan(name), {":"})));
            scope.isGeneric |= rest.front().text == "<";
        } else {
            for (const std::string_view name : staticNamesIn(outer.type.empty() ? Tokens() : tokens))
                scope.outerNames[name] = outer.type;
            for (const std::string_view name : staticNamesIn(body))
                scope.outerNames.erase(name);
            scope.type.append(scope.type.empty() ? "" : ".").append(rest.front().text);
            scope.isGeneric |= rest.size() > 1 && rest[1].text == "<";
            found.structs.push_back({scope, head, body});
        }
        addDefinitions(body, scope, found);
    }
}

} // namespace

bool FunctionDefinition::isDifferentiable() const {
    // A property's or a subscript's attributes stand on its accessors.
    return mentions(isProperty || name == "__subscript" ? body : head,
                    {"Differentiable", "ForwardDifferentiable", "BackwardDifferentiable", "ForwardDerivative",
                     "BackwardDerivative", "PrimalSubstitute", "TreatAsDifferentiable"});
}

bool FunctionDefinition::isDifferentiatedBySlang() const {
    return mentions(head, {"Differentiable", "ForwardDifferentiable", "BackwardDifferentiable"}) &&
           !mentions(head, {"ForwardDerivative", "PrimalSubstitute"});
}

std::string FunctionDefinition::fullName() const {
    return scope.type.empty() ? name : scope.type + '.' + name;
}

std::set<std::string_view> namesGivenDerivatives(Tokens tokens) {
    std::set<std::string_view> names;
    for (size_t i = 0; i < tokens.size(); ++i)
        if (isOneOf(tokens[i], {"ForwardDerivativeOf", "BackwardDerivativeOf", "PrimalSubstituteOf"}))
            for (const Token& token : inside(tokens, i + 1))
                names.insert(token.text);
    return names;
}

Definitions definitionsIn(Tokens tokens) {
    Definitions found;
    addDefinitions(tokens, {}, found);
    return found;
}

} // namespace isograd
