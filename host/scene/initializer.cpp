#include "scene/initializer.h"

#include "base/text.h"
#include "compiler/catalog.h"
#include "compiler/declarations.h"
#include "platform/files.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <numeric>

namespace isograd {
namespace {

/// Constants that refer to constants. It also ends a cycle.
constexpr int kMaxIndirection = 8;

/// Thrown at whatever the evaluator does not know.
struct TooHard : std::exception {};

struct Numbers {
    std::vector<double> values;
    /// Slang divides integers as integers.
    bool areIntegers = true;
};

/// `float3(...)`, `int(...)` and the like; nothing if `name` is no such type.
std::optional<Numbers> construct(std::string_view name, Numbers arguments) {
    const bool isVector = !name.empty() && name.back() >= '2' && name.back() <= '4';
    const size_t size = isVector ? name.back() - '0' : 1;
    name.remove_suffix(isVector ? 1 : 0);
    if (name != "float" && name != "int" && name != "uint" && name != "bool")
        return std::nullopt;
    if (arguments.values.size() <= 1)
        arguments.values.assign(size, arguments.values.empty() ? 0 : arguments.values[0]);
    if (arguments.values.size() != size)
        throw TooHard();
    arguments.areIntegers = name != "float";
    for (double& value : arguments.values)
        if (arguments.areIntegers)
            value = name == "bool" ? static_cast<double>(value != 0) : std::trunc(value);
    return arguments;
}

Numbers applyFunction(std::string_view name, Numbers argument) {
    using Function = double (*)(double);
    static const std::map<std::string_view, Function> functions = {
        {"sqrt", [](double x) { return std::sqrt(x); }},
        {"sin", [](double x) { return std::sin(x); }},
        {"cos", [](double x) { return std::cos(x); }},
        {"tan", [](double x) { return std::tan(x); }},
        {"radians", [](double x) { return x * std::numbers::pi / 180; }},
        {"degrees", [](double x) { return x * 180 / std::numbers::pi; }},
    };
    std::vector<double>& values = argument.values;
    if (name == "normalize" || name == "unit") {
        const double length = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
        for (double& value : values)
            value /= length;
    } else if (functions.contains(name)) {
        std::ranges::transform(values, values.begin(), functions.at(name));
    } else {
        throw TooHard();
    }
    return {values, false};
}

Numbers combine(const Numbers& left, char operation, const Numbers& right) {
    const size_t sizes[] = {left.values.size(), right.values.size()};
    if (std::min(sizes[0], sizes[1]) != 1 && (sizes[0] != sizes[1] || sizes[0] == 0))
        throw TooHard();
    Numbers result{.areIntegers = left.areIntegers && right.areIntegers};
    for (size_t i = 0; i < std::max(sizes[0], sizes[1]); ++i) {
        const double a = left.values[i % sizes[0]];
        const double b = right.values[i % sizes[1]];
        if (operation == '/')
            result.values.push_back(result.areIntegers ? std::trunc(a / b) : a / b);
        else if (operation == '*')
            result.values.push_back(a * b);
        else
            result.values.push_back(operation == '+' ? a + b : a - b);
    }
    return result;
}

/// The type and the initializer of `static const TYPE name = ...;` among these declarations, or else in a namespace.
std::optional<std::pair<std::string, std::string>> findConstant(Tokens scope, std::string_view name) {
    std::optional<std::pair<std::string, std::string>> inNamespace;
    for (const Tokens declaration : declarationsIn(scope)) {
        if (declaration.front().text == "namespace" && !inNamespace)
            inNamespace = findConstant(bodyOf(declaration), name);
        const Tokens head = declaration.first(findOutside(declaration, {"=", "(", "{"}));
        if (!mentions(head, {"static"}) || !mentions(head, {"const"}))
            continue;
        for (const Tokens declarator : declaratorsIn(declaration)) {
            const size_t equals = findOutside(declarator, {"="});
            if (equals > 0 && equals < declarator.size() && declarator[equals - 1].text == name)
                return std::pair(std::string(head[head.size() - 2].text), spell(declarator.subspan(equals + 1)));
        }
    }
    return inNamespace;
}

class Evaluator {
public:
    /// It refers to `text`.
    Evaluator(const Catalog& catalog, const TypeInfo& type, const std::string& text, int indirection)
        : catalog_(catalog), type_(type), tokens_(tokenize(text)), indirection_(indirection) {}

    Numbers evaluate() {
        if (indirection_ > kMaxIndirection)
            throw TooHard();
        Numbers result = sum();
        if (peek() != '\0')
            throw TooHard();
        return result;
    }

private:
    /// The first character of the next token.
    char peek() const { return at_ < tokens_.size() ? tokens_[at_].text.front() : '\0'; }

    bool take(char c) {
        const bool isNext = peek() == c;
        at_ += isNext ? 1 : 0;
        return isNext;
    }

    Numbers sum() {
        Numbers result = product();
        while (peek() == '+' || peek() == '-') {
            const char operation = tokens_[at_++].text.front();
            result = combine(result, operation, product());
        }
        return result;
    }

    Numbers product() {
        Numbers result = operand();
        while (peek() == '*' || peek() == '/') {
            const char operation = tokens_[at_++].text.front();
            result = combine(result, operation, operand());
        }
        return result;
    }

    Numbers operand() {
        if (take('-'))
            return combine({{0}}, '-', operand());
        if (take('+'))
            return operand();
        if (take('('))
            return list(')');
        if (take('{'))
            return list('}');
        if (peek() == '.' || (peek() >= '0' && peek() <= '9'))
            return literal();
        const std::string name = word();
        if (!take('('))
            return constant(name);
        Numbers arguments = list(')');
        if (const TypeInfo* type = catalog_.find(name); type != nullptr && !type->hasConstructor)
            return arguments;
        const std::optional<Numbers> constructed = construct(name, arguments);
        return constructed ? *constructed : applyFunction(name, arguments);
    }

    Numbers list(char closing) {
        Numbers all;
        while (!take(closing)) {
            const Numbers item = sum();
            all.values.insert(all.values.end(), item.values.begin(), item.values.end());
            all.areIntegers = all.areIntegers && item.areIntegers;
            if (!take(',') && peek() != closing)
                throw TooHard();
        }
        return all;
    }

    Numbers literal() {
        const char* begin = tokens_[at_].text.data();
        char* end = nullptr;
        const double value = std::strtod(begin, &end);
        const std::string digits = lowercase({begin, static_cast<size_t>(end - begin)});
        // "1.5e-3f" is several tokens, and the suffix may be one more.
        const char* last = begin;
        for (; at_ < tokens_.size() && tokens_[at_].text.data() < end + (isWord(tokens_[at_].text) ? 1 : 0); ++at_)
            last = tokens_[at_].text.data() + tokens_[at_].text.size();
        const std::string suffix = lowercase({end, static_cast<size_t>(last - end)});
        const bool isInteger = digits.starts_with("0x") || digits.find_first_of(".e") == std::string::npos;
        const bool isOctal = isInteger && digits.size() > 1 && digits[0] == '0' && digits[1] != 'x';
        if (digits.empty() || isOctal || suffix.find_first_not_of("fhlu") != std::string::npos)
            throw TooHard();
        return {{value}, isInteger && suffix != "f"};
    }

    std::string word() {
        if (at_ == tokens_.size() || !isWord(tokens_[at_].text))
            throw TooHard();
        return std::string(tokens_[at_++].text);
    }

    Numbers constant(const std::string& name) {
        if (name == "true" || name == "false")
            return {{name == "true" ? 1.0 : 0.0}};
        if (const FieldInfo* field = type_.field(name)) {
            if (!field->isStatic || field->initializer.empty())
                throw TooHard();
            return declared(field->type.name, field->initializer);
        }
        // The type's own file comes first, as it does for Slang.
        std::vector<std::filesystem::path> files = {type_.file};
        files.insert(files.end(), catalog_.files.begin(), catalog_.files.end());
        for (const std::filesystem::path& file : files) {
            const std::string source = readTextFile(file);
            if (source.find(name) == std::string::npos)
                continue;
            if (const auto found = findConstant(tokenize(source), name))
                return declared(found->first, found->second);
        }
        throw TooHard();
    }

    Numbers declared(const std::string& typeName, const std::string& initializer) {
        const Numbers value = Evaluator(catalog_, type_, initializer, indirection_ + 1).evaluate();
        return construct(typeName, value).value_or(value);
    }

    const Catalog& catalog_;
    const TypeInfo& type_;
    std::vector<Token> tokens_;
    int indirection_;
    size_t at_ = 0;
};

} // namespace

std::optional<std::vector<float>> evaluateInitializer(const Catalog& catalog, const TypeInfo& type,
                                                      const FieldInfo& field) {
    try {
        const Numbers numbers = Evaluator(catalog, type, field.initializer, 0).evaluate();
        std::vector<float> values(numbers.values.begin(), numbers.values.end());
        if (std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            return values;
        return std::nullopt;
    } catch (const TooHard&) {
        return std::nullopt;
    }
}

} // namespace isograd
