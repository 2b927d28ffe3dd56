#include "glsl/words.h"

#include <algorithm>
#include <cctype>

namespace isograd::glsl {
namespace {

bool isLetterOrDigit(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
}

bool startsNumber(std::string_view text) {
    const size_t first = text.starts_with('.') ? 1 : 0;
    return first < text.size() && std::isdigit(static_cast<unsigned char>(text[first])) != 0;
}

size_t lengthOfComment(std::string_view text) {
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    size_t end = text.find('\n');
    while (end != std::string_view::npos &&
           (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r")))
        end = text.find('\n', end + 1);
    return std::min(end, text.size());
}

size_t lengthOfPiece(std::string_view text) {
    if (text.starts_with("/*") || text.starts_with("//"))
        return lengthOfComment(text);
    if (text.starts_with("\\\n") || text.starts_with("\\\r\n"))
        return text.find('\n') + 1;
    const bool isNumber = startsNumber(text);
    const auto isInNumber = [&](size_t i) {
        const bool isSign = (text[i] == '+' || text[i] == '-') && (text[i - 1] == 'e' || text[i - 1] == 'E');
        return isSign || text[i] == '.';
    };
    size_t length = 0;
    while (length < text.size() && (isLetterOrDigit(text[length]) || (isNumber && isInNumber(length))))
        ++length;
    return std::max<size_t>(length, 1);
}

} // namespace

bool Word::isName() const {
    return isLetterOrDigit(text.front()) && !isNumber();
}

bool Word::isNumber() const {
    return startsNumber(text);
}

bool Word::is(std::initializer_list<std::string_view> texts) const {
    return std::ranges::count(texts, text) > 0;
}

SplitCode split(std::string_view code) {
    SplitCode result;
    bool isInDirective = false;
    for (int line = 1; !code.empty();) {
        const std::string_view piece = code.substr(0, lengthOfPiece(code));
        if (piece == "#" && !isInDirective)
            result.directives.emplace_back();
        isInDirective = piece == "#" || (isInDirective && piece != "\n");
        if (std::isspace(static_cast<unsigned char>(piece.front())) == 0 && !piece.starts_with("//") &&
            !piece.starts_with("/*") && !piece.starts_with('\\'))
            (isInDirective ? result.directives.back() : result.words).push_back({piece, line});
        line += static_cast<int>(std::ranges::count(piece, '\n'));
        code.remove_prefix(piece.size());
    }
    return result;
}

size_t after(Words words, size_t index) {
    for (int depth = 0; index < words.size();) {
        depth += words[index].is({"(", "[", "{"}) ? 1 : words[index].is({")", "]", "}"}) ? -1 : 0;
        if (++index; depth <= 0)
            break;
    }
    return index;
}

size_t findOutside(Words words, size_t index, std::initializer_list<std::string_view> texts) {
    while (index < words.size() && !words[index].is(texts))
        index = after(words, index);
    return std::min(index, words.size());
}

std::string_view textOf(Words words) {
    return {words.front().text.begin(), words.back().text.end()};
}

} // namespace isograd::glsl
