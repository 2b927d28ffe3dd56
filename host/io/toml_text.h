#pragma once

#include "scene/path.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

// TOML as characters: what has to be known before toml++ parses it, and the byte offsets that toml++ does not keep.

/// Tables and arrays inside each other. There is room for `kMaxNesting` levels of `parts`, which take two each.
constexpr size_t kMaxTomlDepth = kMaxPathKeys;
std::string tooDeepMessage();

/// The first offset from `at` on that is in no space, line end or comment.
size_t skipBlank(std::string_view text, size_t at);

struct Hazard {
    size_t line = 0;
    std::string reason;
};

/// Finds what toml++ must not be given: it recurses once for each key of a dotted path, without a limit.
std::optional<Hazard> findHazard(std::string_view text);

/// A `[header]`, a `key = value` or an array's element.
struct TomlItem {
    enum class Form { Header, Line, InlineEntry, Element };

    Form form = Form::Line;
    /// From the root, with the indices of arrays, those of `[[tables]]` too.
    std::vector<std::string> keys;
    /// How many of the keys belong to the header, inline table or array that the item is in.
    size_t outerKeys = 0;
    /// The keys as a header must spell them, which is without indices. Only headers have it.
    std::vector<std::string> headerKeys;
    size_t begin = 0;
    /// A header has no value, and this is its `begin`.
    size_t valueBegin = 0;
    size_t end = 0;
};

/// The items of a valid TOML text, in the order in which they begin.
std::vector<TomlItem> scanToml(std::string_view text);

} // namespace isograd
