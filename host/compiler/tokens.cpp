#include "compiler/tokens.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace isograd {
namespace {

bool isWordCharacter(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
}

/// The length up to the first `end` from `start` on that no backslash escapes, or of all the text.
size_t lengthUntil(std::string_view text, size_t start, char end) {
    size_t length = start;
    while (length < text.size() && text[length] != end)
        length += text[length] == '\\' ? 2 : 1;
    return std::min(length, text.size());
}

/// The length of the comment, preprocessor line or token with which `text` starts.
size_t pieceLength(std::string_view text) {
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (text.starts_with('#'))
        return lengthUntil(text, 1, '\n');
    if (text.starts_with('"'))
        return std::min(lengthUntil(text, 1, '"') + 1, text.size());
    return std::max<size_t>(1, std::find_if_not(text.begin(), text.end(), isWordCharacter) - text.begin());
}

void appendDocLine(std::string& doc, std::string_view line) {
    if (line.starts_with(' '))
        line.remove_prefix(1);
    doc.append(doc.empty() ? "" : "\n").append(line);
}

} // namespace

bool isWord(std::string_view text) {
    return !text.empty() && isWordCharacter(text.front());
}

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    std::string doc;
    int line = 1;
    while (!source.empty()) {
        const std::string_view piece = source.substr(0, pieceLength(source));
        if (piece.starts_with("///<") && !tokens.empty())
            appendDocLine(tokens.back().docAfter, piece.substr(4));
        else if (piece.starts_with("///") && !piece.starts_with("////"))
            appendDocLine(doc, piece.substr(3));
        else if (piece.starts_with("#include"))
            tokens.insert(tokens.end(), {{"import", line}, {trim(piece.substr(8)), line}, {";", line}});
        else if (!piece.starts_with("//") && !piece.starts_with("/*") && !piece.starts_with('#') &&
                 !trim(piece).empty())
            tokens.push_back({piece, line, std::exchange(doc, "")});
        line += static_cast<int>(std::count(piece.begin(), piece.end(), '\n'));
        source.remove_prefix(piece.size());
    }
    return tokens;
}

} // namespace isograd
