#pragma once

#include "io/node.h"

namespace isograd {

/// The root table of a TOML text. Throws an InputError that starts with "name:line:". Nodes have no `parent` yet.
Node parseToml(std::string_view text, const std::string& name);

/// One TOML value, if the text is one. Its nodes have no lines.
std::optional<Node> parseValue(std::string_view text);

} // namespace isograd
