#pragma once

#include "scene/layout.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// A TOML value that knows where it was written, so that whoever finds it wrong can say where.
/// The accessors throw an InputError that starts with "file:line: path:" if the value is of another kind.
struct Node {
    enum class Kind : uint8_t { Table, Array, String, Number, Bool, Date };

    Kind kind = Kind::Table;
    /// 0 if it is not from a file.
    uint32_t line = 0;
    /// Its key in a table.
    std::string key;
    /// A string's or a date's characters. The root has the file's name here.
    std::string text;
    /// 0 or 1 for a Bool.
    double number = 0;
    /// A table's entries are in the file's order.
    std::vector<Node> children;
    const Node* parent = nullptr;
    /// The option that made this node and all below it, such as "--set camera.fov=30"; null for the file.
    const std::string* origin = nullptr;

    bool isTable() const { return kind == Kind::Table; }
    bool isArray() const { return kind == Kind::Array; }
    bool isString() const { return kind == Kind::String; }

    /// A table's entry, or null.
    const Node* find(std::string_view name) const;
    Node* find(std::string_view name);
    /// A table's entry that must be there. `example` is a value to suggest.
    const Node& require(std::string_view name, std::string_view example) const;
    std::vector<std::string> keys() const;

    const std::vector<Node>& asTable() const;
    /// Also fails on an entry that is not among the keys.
    const std::vector<Node>& asTable(const std::vector<std::string>& allowedKeys) const;
    const std::vector<Node>& asArray() const;
    const std::string& asString() const;
    float asNumber(FieldKind numberKind = FieldKind::Float, const std::optional<Interval>& limits = {}) const;
    uint32_t asCount(uint32_t least, uint32_t most) const;
    /// The index of this string among the names.
    size_t asChoice(const std::vector<std::string>& names) const;

    /// The value as TOML on one line.
    std::string toToml() const;
    std::string path() const;
    /// "file:line", or "file: --set ...".
    std::string place() const;
    /// "file:line: path".
    std::string location() const;

    [[noreturn]] void fail(std::string_view message) const;
    /// For a wrong key: names this node's line, and the path of the table that it is in.
    [[noreturn]] void failKey(std::string_view message) const;
    /// "expected WHAT, not a string".
    [[noreturn]] void failKind(std::string_view expected) const;
};

/// The key under which a table of components holds the one number that the other components have. No file can spell
/// it, as it is not UTF-8. `--set scale.x=2` needs it where the file says `scale = 3`.
constexpr std::string_view kOtherComponents = "\xff";

} // namespace isograd
