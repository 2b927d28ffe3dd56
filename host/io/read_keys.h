#pragma once

// Kinds of keys that several tables have.

#include "io/node.h"
#include "isograd/error.h"

#include <array>

namespace isograd {

/// `names` are in the order of the enumerators.
template <typename Enum, size_t Count>
void readChoice(const Node& table, std::string_view key, const std::array<const char*, Count>& names, Enum& choice) {
    if (const Node* node = table.find(key))
        choice = static_cast<Enum>(node->asChoice({names.begin(), names.end()}));
}

/// Runs `lookUp` on the path that a node holds, and blames the node for its errors.
template <typename LookUp>
auto atPath(const Node& node, const LookUp& lookUp) {
    const std::string& path = node.asString();
    try {
        return lookUp(path);
    } catch (const InputError& error) {
        node.fail(error.what());
    }
}

} // namespace isograd
