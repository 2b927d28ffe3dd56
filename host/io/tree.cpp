#include "io/tree.h"

#include "io/toml.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

namespace isograd {
namespace {

void link(Node& node, bool hasLines) {
    for (Node& child : node.children) {
        child.parent = &node;
        if (!hasLines)
            child.line = 0;
        link(child, hasLines);
    }
}

/// The child that `key` names, made if it is new.
Node& descend(Node& node, const std::string& key, const std::string& path, const std::string* origin) {
    if (node.kind == Node::Kind::Number && componentIndex(key)) {
        Node others = std::move(node);
        node = {.key = others.key, .origin = origin};
        others.key = kOtherComponents;
        node.children.push_back(std::move(others));
    }
    if (node.isTable()) {
        Node* found = node.find(key);
        return found != nullptr ? *found : node.children.emplace_back(Node{.key = key, .origin = origin});
    }
    if (!node.isArray())
        throw InputError(fmt::format("{} is {}, which has no '{}'", path, node.toToml(), key));

    const std::optional<uint32_t> index = arrayIndex(key) ? arrayIndex(key) : componentIndex(key);
    if (!index || *index > node.children.size())
        throw InputError(
            fmt::format("{} is an array of {}, counted from 0, and has no '{}'", path, node.children.size(), key));
    return *index < node.children.size() ? node.children[*index] : node.children.emplace_back(Node{.origin = origin});
}

void collectStrings(const Node& node, std::set<std::string>& strings) {
    if (node.isString())
        strings.insert(node.text);
    for (const Node& child : node.children)
        collectStrings(child, strings);
}

} // namespace

Tree::Tree(std::string_view text, const std::string& name, const std::vector<Override>& overrides, bool hasLines)
    : root_(parseToml(text, name)) {
    collectStrings(root_, strings_);
    for (const Override& override : overrides) {
        origins_.push_back(fmt::format("{} {}={}", override.origin, override.path, override.value));
        try {
            apply(override);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}: {}", name, origins_.back(), error.what()));
        }
    }
    link(root_, hasLines);
}

void Tree::apply(const Override& override) {
    Node value = parseOverrideValue(override.value);
    collectStrings(value, strings_);
    Node* node = &root_;
    std::string path;
    for (const std::string& key : throughNamedMaterial(root_, splitPath(override.path))) {
        node = &descend(*node, key, path, &origins_.back());
        path = joinPath(path, key);
    }
    value.key = node->key;
    value.origin = &origins_.back();
    *node = std::move(value);
}

Node parseOverrideValue(const std::string& text) {
    if (std::optional<Node> value = parseValue(text))
        return std::move(*value);
    if (text.find_first_of("[{\"'") == 0)
        throw InputError(R"(the value is not valid TOML; write it like [1, 2, 3] or { type = "Sphere" }, )"
                         "in quotes that keep the shell from changing it");
    return {.kind = Node::Kind::String, .text = text};
}

std::vector<std::string> throughNamedMaterial(const Node& root, std::vector<std::string> keys) {
    if (keys.size() <= 3 || keys[0] != "objects" || keys[2] != "material")
        return keys;
    const Node* node = &root;
    for (size_t i = 0; i < 3 && node != nullptr; ++i)
        node = node->find(keys[i]);
    if (node != nullptr && node->isString()) {
        keys.erase(keys.begin());
        keys[0] = "materials";
        keys[1] = node->text;
    }
    return keys;
}

} // namespace isograd
