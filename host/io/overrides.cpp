#include "io/overrides.h"

#include "base/text.h"
#include "io/toml_text.h"
#include "isograd/error.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// The first `wanted` outside brackets and quotes, or the end.
size_t findOutside(std::string_view text, char wanted) {
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        // An apostrophe inside a word, as in a file's name, opens no string.
        const bool startsWord = at == 0 || std::string_view(" .,=[{").find(text[at - 1]) != std::string_view::npos;
        if (c == wanted && depth == 0)
            return at;
        if ((c == '"' || c == '\'') && startsWord)
            at = skipString(text, at) - 1;
        else if (c == '[' || c == '{')
            ++depth;
        else if (c == ']' || c == '}')
            --depth;
    }
    return text.size();
}

Override splitAssignment(std::string_view text, std::string_view option, std::string_view expected) {
    const size_t equals = findOutside(text, '=');
    if (equals == text.size() || trim(text.substr(0, equals)).empty())
        throw InputError(fmt::format("{} {}: expected {}", option, text, expected));
    return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

} // namespace

Override parseOverride(const std::string& text) {
    return splitAssignment(text, "--set", "PATH=VALUE, such as objects.ball.shape.radius=0.5");
}

Comparison parseComparison(const std::string& text) {
    const Override whole =
        splitAssignment(text, "--compare", "PATH=A,B,C, such as render.normals=autodiff,differences");
    Comparison comparison{.path = whole.path};
    for (std::string_view rest = whole.value;;) {
        const size_t comma = findOutside(rest, ',');
        comparison.values.emplace_back(trim(rest.substr(0, comma)));
        if (comparison.values.back().empty())
            throw InputError(fmt::format("--compare {}: a value is missing", text));
        if (comparison.values.size() > kMaxStrips)
            throw InputError(fmt::format("--compare {}: at most {} values can be compared", whole.path, kMaxStrips));
        if (comma == rest.size())
            return comparison;
        rest.remove_prefix(comma + 1);
    }
}

} // namespace isograd
