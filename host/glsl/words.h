#pragma once

// GLSL as a row of words. That is enough to find a constant or a declaration; all else is left to glslang.

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace isograd::glsl {

/// A name, a number or one other character. It refers to the code.
struct Word {
    std::string_view text;
    int line = 0;

    bool isName() const;
    bool isNumber() const;
    bool is(std::initializer_list<std::string_view> texts) const;
};

using Words = std::span<const Word>;

/// Without comments.
struct SplitCode {
    std::vector<Word> words;
    /// Each begins with its "#".
    std::vector<std::vector<Word>> directives;
};

SplitCode split(std::string_view code);

/// The index after a word, or after all up to its partner if it is an opening bracket.
size_t after(Words words, size_t index);

/// The first of these from `index` on that is in no bracket, or the number of words.
size_t findOutside(Words words, size_t index, std::initializer_list<std::string_view> texts);

/// From the first word's start to the last one's end.
std::string_view textOf(Words words);

} // namespace isograd::glsl
