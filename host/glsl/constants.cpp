#include "glsl/constants.h"

#include "glsl/words.h"

#include <algorithm>
#include <map>
#include <set>

namespace isograd::glsl {
namespace {

/// The type of an expression of numbers, or nothing if it is something else.
std::string_view typeOfValue(Words value) {
    std::string_view type = "int";
    for (const Word& word : value) {
        const bool isFloat = word.isNumber() && word.text.find_first_of("xX") == std::string_view::npos &&
                             word.text.find_first_of(".eE") != std::string_view::npos;
        const bool isFunction = word.is({"float", "sqrt", "radians", "normalize", "sin", "cos", "tan", "atan", "acos"});
        if (word.is({"vec2", "vec3", "vec4"}))
            type = type.starts_with("vec") ? type : word.text;
        else if (isFloat || isFunction)
            type = type == "int" ? "float" : type;
        else if (word.isNumber() ? word.text.find_first_of("uUxX") != std::string_view::npos
                                 : !word.is({"(", ")", ",", "+", "-", "*", "/"}))
            return {};
    }
    return std::ranges::any_of(value, &Word::isNumber) ? type : "";
}

/// `x / K` does not divide by a third after `#define K 1. / 3.`, so only a single term can have a value of its own.
bool isOneTerm(Words value) {
    size_t first = value.front().is({"-", "+"}) ? 1 : 0;
    first += first < value.size() && value[first].isName() ? 1 : 0;
    return after(value, first) == value.size();
}

Words withoutParentheses(Words value) {
    const Words inner = value.size() > 2 && value.front().text == "(" && after(value, 0) == value.size()
                            ? value.subspan(1, value.size() - 2)
                            : value;
    return isOneTerm(inner) ? inner : value;
}

bool isDefinition(Words directive) {
    return directive.size() > 3 && directive[1].text == "define";
}

std::set<std::string_view> namesInConditions(const SplitCode& code) {
    std::multimap<std::string_view, Words> definitions;
    std::vector<Word> open;
    for (const Words directive : code.directives) {
        if (isDefinition(directive))
            definitions.emplace(directive[2].text, directive.subspan(3));
        else if (directive.size() > 1 && directive[1].is({"if", "elif"}))
            open.insert(open.end(), directive.begin(), directive.end());
    }
    std::set<std::string_view> names;
    for (size_t i = 0; i < open.size(); ++i) {
        if (!names.insert(open[i].text).second)
            continue;
        for (auto [each, end] = definitions.equal_range(open[i].text); each != end; ++each)
            open.insert(open.end(), each->second.begin(), each->second.end());
    }
    return names;
}

void addMacros(const SplitCode& code, std::vector<Constant>& constants) {
    const std::set<std::string_view> tested = namesInConditions(code);
    for (const Words directive : code.directives) {
        if (!isDefinition(directive) || tested.contains(directive[2].text))
            continue;
        const Words value = directive.subspan(3);
        const bool takesArguments = value[0].text == "(" && value[0].text.begin() == directive[2].text.end();
        if (const std::string_view type = typeOfValue(value);
            !type.empty() && !takesArguments && isOneTerm(value) && value.front().line == value.back().line)
            constants.push_back({std::string(directive[2].text), std::string(type), textOf(withoutParentheses(value)),
                                 directive[2].line});
    }
}

void addGlobals(Words words, std::vector<Constant>& constants) {
    const Word* type = nullptr;
    bool isConst = false;
    bool isUniform = false;
    for (size_t i = 0; i + 2 < words.size(); i = after(words, i)) {
        if (words[i].is({";", "{"})) {
            type = nullptr;
            isConst = isUniform = false;
        }
        isConst |= words[i].text == "const";
        isUniform |= words[i].text == "uniform";
        if (words[i].is({"int", "float", "vec2", "vec3", "vec4"}) && words[i + 1].isName())
            type = &words[i];
        if (type == nullptr || isUniform || words[i + 1].text != "=" || !words[i].isName())
            continue;
        const Words value = words.subspan(i + 2, findOutside(words, i + 2, {",", ";"}) - i - 2);
        if (!typeOfValue(value).empty() && textOf(value).find('#') == std::string_view::npos)
            constants.push_back(
                {std::string(words[i].text), std::string(type->text), textOf(value), words[i].line, !isConst});
    }
}

} // namespace

std::vector<Constant> findConstants(std::string_view code) {
    const SplitCode parts = split(code);
    std::vector<Constant> constants;
    addMacros(parts, constants);
    addGlobals(parts.words, constants);
    std::ranges::sort(constants, {}, [](const Constant& constant) { return constant.value.data(); });
    for (size_t i = 0; i < constants.size(); ++i)
        constants[i].standIn = "isograd_constant" + std::to_string(i);
    return constants;
}

} // namespace isograd::glsl
