#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

constexpr size_t kMaxPathKeys = 100;

/// The keys of a path, which is a TOML dotted key: `objects."my ball".position.0`. As a convenience, a key needs quotes
/// only if it holds a dot or a quote, and `parts[3]` means `parts.3`. Throws an InputError if the path is malformed.
std::vector<std::string> splitPath(std::string_view path);

/// The offset just past the string whose opening quote is at `at`, or past its line if it is not closed.
size_t skipString(std::string_view text, size_t at);

/// A key as TOML needs it: bare if it can be, else quoted.
std::string quoteKey(std::string_view key);
/// A TOML string, with its quotes.
std::string quoteString(std::string_view text);

/// `path.key`, with the key quoted if it needs to be. `path` may be empty.
std::string joinPath(std::string_view path, std::string_view key);
std::string joinPath(const std::vector<std::string>& keys);

/// The number that a key such as "3" spells.
std::optional<uint32_t> arrayIndex(std::string_view key);

} // namespace isograd
