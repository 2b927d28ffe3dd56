#include "isograd/scene_data.h"

#include "io/overrides.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// Tables get headers this deep, as in `[objects.ball]`, so that a saved scene reads like one written by hand.
constexpr int kHeaderLevels = 2;

} // namespace

Override Override::parse(const std::string& assignment) {
    return parseOverride(assignment);
}

std::string SceneData::toml() const {
    std::string text;
    appendValue(text);
    return text;
}

SceneSource SceneData::source(const std::filesystem::path& file) const {
    const auto* table = std::get_if<Table>(&value_);
    if (table == nullptr)
        throw InputError("a scene is a table, with keys such as 'objects' and 'camera'");
    const bool hasFormat = std::ranges::count(*table, "format", &Table::value_type::first) > 0;
    std::string text = hasFormat ? "" : "format = 1\n";
    appendTables(text, "", kHeaderLevels);
    return {.file = file, .text = std::move(text), .isGenerated = true};
}

void SceneData::appendValue(std::string& text) const {
    if (const auto* flag = std::get_if<bool>(&value_)) {
        text += *flag ? "true" : "false";
    } else if (const auto* number = std::get_if<double>(&value_)) {
        // A number that came from a float keeps the float's short spelling.
        const auto single = static_cast<float>(*number);
        text +=
            single == *number && std::trunc(single) != single ? fmt::format("{}", single) : fmt::format("{}", *number);
    } else if (const auto* string = std::get_if<std::string>(&value_)) {
        text += quoteString(*string);
    } else if (const auto* array = std::get_if<Array>(&value_)) {
        text += '[';
        for (const SceneData& element : *array) {
            text += &element == array->data() ? "" : ", ";
            element.appendValue(text);
        }
        text += ']';
    } else {
        const auto& table = std::get<Table>(value_);
        text += '{';
        for (const auto& entry : table) {
            text += (&entry == table.data() ? " " : ", ") + quoteKey(entry.first) + " = ";
            entry.second.appendValue(text);
        }
        text += " }";
    }
}

void SceneData::appendTables(std::string& text, const std::string& path, int levels) const {
    const auto& table = std::get<Table>(value_);
    const auto getsHeader = [&](const auto& entry) {
        return levels > 0 && std::holds_alternative<Table>(entry.second.value_);
    };
    if (!path.empty() && (table.empty() || !std::ranges::all_of(table, getsHeader)))
        text += "\n[" + path + "]\n";
    for (const auto& entry : table) {
        if (!getsHeader(entry))
            text += quoteKey(entry.first) + " = " + entry.second.toml() + "\n";
    }
    for (const auto& entry : table) {
        if (getsHeader(entry))
            entry.second.appendTables(text, joinPath(path, entry.first), levels - 1);
    }
}

} // namespace isograd
