#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// A word, a number, a string with its quotes, or one other character.
struct Token {
    std::string_view text;
    int line = 0;
    std::string docBefore; ///< The `///` lines above it.
    std::string docAfter;  ///< The `///<` that follows it.
};

/// Splits Slang source, leaving out comments and preprocessor lines. `#include` becomes the word "import".
std::vector<Token> tokenize(std::string_view source);

bool isWord(std::string_view text);

} // namespace isograd
