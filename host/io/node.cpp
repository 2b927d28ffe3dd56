#include "io/node.h"

#include "base/text.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace isograd {
namespace {

constexpr size_t kLongestQuote = 60;

std::string describe(const Node& node) {
    switch (node.kind) {
    case Node::Kind::Table:
        return "a table";
    case Node::Kind::Array:
        return fmt::format("an array of {}", node.children.size());
    case Node::Kind::String:
        return node.text.size() > kLongestQuote ? "a string" : "the string " + node.toToml();
    case Node::Kind::Date:
        return "a date or a time";
    default:
        return node.toToml();
    }
}

} // namespace

const Node* Node::find(std::string_view name) const {
    if (!isTable())
        return nullptr;
    const auto found = std::ranges::find(children, name, &Node::key);
    return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) {
    const Node* found = std::as_const(*this).find(name);
    return found == nullptr ? nullptr : &children[found - children.data()];
}

const Node& Node::require(std::string_view name, std::string_view example) const {
    asTable();
    const Node* found = find(name);
    if (found == nullptr)
        fail(fmt::format("'{0}' is missing; write, for example, {0} = {1}", name, example));
    return *found;
}

std::vector<std::string> Node::keys() const {
    std::vector<std::string> names;
    names.reserve(children.size());
    for (const Node& child : children)
        names.push_back(child.key);
    return names;
}

const std::vector<Node>& Node::asTable() const {
    if (!isTable())
        failKind("a table");
    return children;
}

const std::vector<Node>& Node::asTable(const std::vector<std::string>& allowedKeys) const {
    for (const Node& child : asTable())
        if (std::ranges::find(allowedKeys, child.key) == allowedKeys.end())
            child.failKey(fmt::format("unknown key '{}'{}", child.key, didYouMean(child.key, allowedKeys)));
    return children;
}

const std::vector<Node>& Node::asArray() const {
    if (!isArray())
        failKind("an array");
    return children;
}

const std::string& Node::asString() const {
    if (!isString())
        failKind("a string");
    return text;
}

float Node::asNumber(FieldKind numberKind, const std::optional<Interval>& limits) const {
    if (numberKind == FieldKind::Bool && kind != Kind::Bool)
        failKind("true or false");
    if (numberKind != FieldKind::Bool && kind != Kind::Number)
        failKind(numberKind == FieldKind::Float ? "a number" : "a whole number");
    if (const std::string reason = whyInvalid(number, numberKind, limits); !reason.empty())
        fail(reason);
    return static_cast<float>(number);
}

uint32_t Node::asCount(uint32_t least, uint32_t most) const {
    if (kind != Kind::Number || number != std::floor(number) || number < least || number > most)
        failKind(fmt::format("a whole number from {} to {}", least, most));
    return static_cast<uint32_t>(number);
}

size_t Node::asChoice(const std::vector<std::string>& names) const {
    if (!isString())
        failKind(fmt::format("one of \"{}\"", join(names, "\", \"")));
    const auto found = std::ranges::find(names, text);
    if (found == names.end())
        fail(fmt::format("unknown value '{}'{}", text, didYouMean(text, names)));
    return static_cast<size_t>(found - names.begin());
}

std::string Node::toToml() const {
    std::vector<std::string> items;
    items.reserve(children.size());
    for (const Node& child : children)
        items.push_back(isTable() ? quoteKey(child.key) + " = " + child.toToml() : child.toToml());
    switch (kind) {
    case Kind::Table:
        return items.empty() ? "{}" : "{ " + join(items, ", ") + " }";
    case Kind::Array:
        return "[" + join(items, ", ") + "]";
    case Kind::String:
        return quoteString(text);
    case Kind::Number:
        return fmt::format("{}", number);
    case Kind::Bool:
        return number != 0 ? "true" : "false";
    default:
        return text;
    }
}

std::string Node::path() const {
    if (parent == nullptr)
        return {};
    if (key == kOtherComponents)
        return parent->path();
    return joinPath(parent->path(), parent->isArray() ? std::to_string(this - parent->children.data()) : key);
}

std::string Node::place() const {
    const std::string* option = nullptr;
    const Node* root = this;
    for (; root->parent != nullptr; root = root->parent)
        if (option == nullptr && line == 0)
            option = root->origin;
    if (option != nullptr)
        return fmt::format("{}: {}", root->text, *option);
    return line == 0 ? root->text : fmt::format("{}:{}", root->text, line);
}

std::string Node::location() const {
    return parent == nullptr ? place() : place() + ": " + path();
}

void Node::fail(std::string_view message) const {
    throw InputError(fmt::format("{}: {}", location(), message));
}

void Node::failKey(std::string_view message) const {
    const std::string table = parent->path();
    throw InputError(fmt::format("{}: {}{}{}", place(), table, table.empty() ? "" : ": ", message));
}

void Node::failKind(std::string_view expected) const {
    fail(fmt::format("expected {}, not {}", expected, describe(*this)));
}

} // namespace isograd
