#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isograd {

// Edits of valid TOML that touch no other character. Keys give arrays' indices as plain numbers.

/// Replaces or adds a value. What exists of the path ends in a table, or in an array that the next key appends to.
/// With `prefersHeader`, a new table gets a header unless it is inside an inline or dotted one.
std::string setInToml(std::string text, const std::vector<std::string>& keys, std::string_view value,
                      bool prefersHeader);

/// Removes all that is at or under the keys.
std::string removeFromToml(std::string text, const std::vector<std::string>& keys);

} // namespace isograd
