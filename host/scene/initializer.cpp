#include "scene/initializer.h"

#include "base/text.h"
#include "compiler/catalog.h"
#include "platform/files.h"

#include <algorithm>
#include <cctype>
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

bool isWordCharacter(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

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

/// The type and the initializer of `static const TYPE name = ...;` at the start of a line of a source text.
std::optional<std::pair<std::string, std::string>> findConstant(std::string_view source, std::string_view name) {
    constexpr std::string_view kStart = "\nstatic const ";
    for (size_t at = source.find(kStart); at != std::string_view::npos; at = source.find(kStart, at + 1)) {
        const std::string_view rest = source.substr(at + kStart.size());
        const std::string_view statement = rest.substr(0, rest.find(';'));
        const size_t space = statement.find(' ');
        const size_t equals = statement.find('=');
        if (space < equals && equals != std::string_view::npos && trim(statement.substr(space, equals - space)) == name)
            return std::pair(std::string(statement.substr(0, space)), std::string(statement.substr(equals + 1)));
    }
    return std::nullopt;
}

class Evaluator {
public:
    Evaluator(const Catalog& catalog, const TypeInfo& type, std::string text, int indirection)
        : catalog_(catalog), type_(type), text_(std::move(text)), indirection_(indirection) {}

    Numbers evaluate() {
        if (indirection_ > kMaxIndirection)
            throw TooHard();
        Numbers result = sum();
        if (peek() != '\0')
            throw TooHard();
        return result;
    }

private:
    /// The next character outside spaces and comments.
    char peek() {
        for (;;) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (text_.compare(at_, 2, "//") == 0)
                at_ = text_.find('\n', at_);
            else if (text_.compare(at_, 2, "/*") == 0)
                at_ = std::min(text_.find("*/", at_ + 2), text_.size()) + 2;
            else
                return text_[at_];
        }
    }

    bool take(char c) {
        const bool isNext = peek() == c;
        at_ += isNext ? 1 : 0;
        return isNext;
    }

    Numbers sum() {
        Numbers result = product();
        while (peek() == '+' || peek() == '-') {
            const char operation = text_[at_++];
            result = combine(result, operation, product());
        }
        return result;
    }

    Numbers product() {
        Numbers result = operand();
        while (peek() == '*' || peek() == '/') {
            const char operation = text_[at_++];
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
        char* end = nullptr;
        const double value = std::strtod(&text_[at_], &end);
        const std::string digits = lowercase({&text_[at_], end});
        at_ += digits.size();
        const bool isInteger = digits.starts_with("0x") || digits.find_first_of(".e") == std::string::npos;
        const bool isOctal = isInteger && digits.size() > 1 && digits[0] == '0' && digits[1] != 'x';
        const std::string suffix = isWordCharacter(text_[at_]) ? lowercase(word()) : "";
        if (digits.empty() || isOctal || suffix.find_first_not_of("fhlu") != std::string::npos)
            throw TooHard();
        return {{value}, isInteger && suffix != "f"};
    }

    std::string word() {
        const size_t begin = at_;
        while (isWordCharacter(text_[at_]))
            ++at_;
        if (at_ == begin)
            throw TooHard();
        return text_.substr(begin, at_ - begin);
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
        for (const std::filesystem::path& file : files)
            if (const auto found = findConstant('\n' + readTextFile(file), name))
                return declared(found->first, found->second);
        throw TooHard();
    }

    Numbers declared(const std::string& typeName, const std::string& initializer) {
        const Numbers value = Evaluator(catalog_, type_, initializer, indirection_ + 1).evaluate();
        return construct(typeName, value).value_or(value);
    }

    const Catalog& catalog_;
    const TypeInfo& type_;
    std::string text_;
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
