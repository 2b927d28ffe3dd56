#pragma once

// Finds the way through Slang's tokens by their brackets alone. All of it accepts any text.

#include "compiler/tokens.h"

#include <map>
#include <span>

namespace isograd {

using Tokens = std::span<const Token>;
using Texts = std::initializer_list<std::string_view>;

bool isOneOf(const Token& token, Texts texts);

/// Whether any token, at any depth, is one of `texts`.
bool mentions(Tokens tokens, Texts texts);

/// The index after token `i`, or after the whole bracket that it opens.
size_t skip(Tokens tokens, size_t i);

/// What is inside the bracket that token `open` opens; nothing if there is no such token.
Tokens inside(Tokens tokens, size_t open);

/// The index of the first of `texts` outside brackets, or the number of tokens.
size_t findOutside(Tokens tokens, Texts texts);

/// Splits a file or a struct's body. A declaration ends at ";", or with braces that are not an initialiser.
std::vector<Tokens> declarationsIn(Tokens tokens);

/// What is inside a declaration's braces.
Tokens bodyOf(Tokens declaration);

/// Splits `float a = 1, b = 2;` at the comma.
std::vector<Tokens> declaratorsIn(Tokens declaration);

/// "a" and "b" for that.
std::vector<std::string_view> namesDeclaredBy(Tokens declaration);

/// Splits arguments or a list at the commas, but not at that of `f<float, 3>(x)`. No part is empty.
std::vector<Tokens> partsOf(Tokens list);

/// The index of the word that ends `head`, before any generic parameters or array sizes; its size if there is none.
size_t nameIn(Tokens head);

/// The tokens as one line, with a space wherever the source has a gap.
std::string spell(Tokens tokens);

/// Text to put before places in a source.
using Insertions = std::map<const char*, std::string>;

std::string withInsertions(std::string_view source, const Insertions& insertions);

} // namespace isograd
