#include "io/toml.h"

#include "io/toml_text.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace isograd {
namespace {

Node convert(const toml::node& source, size_t depth);

/// toml++ sorts a table by its keys, but the order of objects is the file's.
std::vector<Node> convertEntries(const toml::table& table, size_t depth) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    entries.reserve(table.size());
    for (const auto& [key, value] : table)
        entries.emplace_back(&key, &value);
    std::ranges::sort(entries, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });

    std::vector<Node> children;
    children.reserve(entries.size());
    for (const auto& [key, value] : entries) {
        children.push_back(convert(*value, depth + 1));
        children.back().key = key->str();
    }
    return children;
}

Node convert(const toml::node& source, size_t depth) {
    if (depth > kMaxTomlDepth)
        throw toml::parse_error(tooDeepMessage().c_str(), source.source());
    Node node{.line = source.source().begin.line};
    if (const auto* table = source.as_table()) {
        node.children = convertEntries(*table, depth);
    } else if (const auto* array = source.as_array()) {
        node.kind = Node::Kind::Array;
        node.children.reserve(array->size());
        for (const toml::node& element : *array)
            node.children.push_back(convert(element, depth + 1));
    } else if (const auto* string = source.as_string()) {
        node.kind = Node::Kind::String;
        node.text = string->get();
    } else if (const auto* integer = source.as_integer()) {
        node.kind = Node::Kind::Number;
        node.number = static_cast<double>(integer->get());
    } else if (const auto* real = source.as_floating_point()) {
        node.kind = Node::Kind::Number;
        node.number = real->get();
    } else if (const auto* boolean = source.as_boolean()) {
        node.kind = Node::Kind::Bool;
        node.number = boolean->get() ? 1 : 0;
    } else {
        node.kind = Node::Kind::Date;
        node.text = (std::ostringstream() << toml::node_view(source)).str();
    }
    return node;
}

void forgetLines(Node& node) {
    node.line = 0;
    for (Node& child : node.children)
        forgetLines(child);
}

} // namespace

Node parseToml(std::string_view text, const std::string& name) {
    if (const std::optional<Hazard> hazard = findHazard(text))
        throw InputError(fmt::format("{}:{}: {}", name, hazard->line, hazard->reason));
    try {
        Node root = convert(toml::parse(text), 0);
        root.text = name;
        root.line = 0;
        return root;
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: invalid TOML: {}", name, error.source().begin.line, error.description()));
    }
}

std::optional<Node> parseValue(std::string_view text) {
    try {
        Node root = parseToml("value = " + std::string(text), "");
        if (root.children.size() != 1)
            return std::nullopt;
        forgetLines(root);
        return std::move(root.children.front());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace isograd
