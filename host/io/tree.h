#pragma once

#include "io/node.h"
#include "isograd/scene_source.h"
#include "scene/settings.h"

#include <deque>
#include <set>

namespace isograd {

/// A scene's TOML with its overrides applied, not yet checked against any type.
class Tree {
public:
    /// `name` is what messages call the text. They give lines only if the text is the user's.
    Tree(std::string_view text, const std::string& name, const std::vector<Override>& overrides, bool hasLines = true);
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() = default;

    const Node& root() const { return root_; }
    /// All the string values of the text and of the overrides, also those that an override has replaced.
    const std::set<std::string>& strings() const { return strings_; }

private:
    void apply(const Override& override);

    Node root_;
    std::set<std::string> strings_;
    std::deque<std::string> origins_;
};

/// An override's value: TOML if it is that, else a string. Throws an InputError for a broken array, table or string.
Node parseOverrideValue(const std::string& text);

/// Turns `objects.X.material.REST` into `materials.NAME.REST` if the object's material is a name.
std::vector<std::string> throughNamedMaterial(const Node& root, std::vector<std::string> keys);

} // namespace isograd
