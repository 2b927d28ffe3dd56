#include "cli/common.h"
#include "isograd/console.h"
#include "isograd/types.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace isograd {
namespace {

constexpr float kOpenEnd = 1e30F;

/// The first sentence of a comment.
std::string summaryOf(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    const size_t end = text.find(". ");
    return end == std::string::npos ? text : text.substr(0, end + 1);
}

std::string notesOn(const FieldDescription& field) {
    std::vector<std::string> notes;
    if (field.range)
        notes.push_back(fmt::format("usually {} to {}", field.range->front(), field.range->back()));
    if (field.limits && field.limits->back() >= kOpenEnd)
        notes.push_back(fmt::format("at least {}", field.limits->front()));
    else if (field.limits)
        notes.push_back(fmt::format("limits {} to {}", field.limits->front(), field.limits->back()));
    if (!field.differentiable && field.type.starts_with("float"))
        notes.emplace_back("no derivative");
    return notes.empty() ? "" : fmt::format("  ({})", fmt::join(notes, "; "));
}

void printIndented(const std::string& text, std::string_view indent) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
        fmt::print("{}{}\n", indent, line);
}

void printDetails(const TypeDescription& type) {
    fmt::print("{} ({}, {}:{})\n", type.name, type.kind, type.file.string(), type.line);
    printIndented(type.doc, "  ");
    if (!type.obstacle.empty())
        fmt::print("  It cannot be used in a scene: {}.\n", type.obstacle);
    fmt::print("\n{}", type.fields.empty() ? "  It has no fields.\n" : "");
    for (const FieldDescription& field : type.fields) {
        const std::string value = field.defaultValue.empty() ? "" : " = " + field.defaultValue;
        fmt::print("  {}: {}{}{}\n", field.name, field.type, field.isRequired ? ", required" : value, notesOn(field));
        printIndented(field.doc, "      ");
    }
}

void printOverview(const std::vector<TypeDescription>& types) {
    size_t width = 0;
    for (const TypeDescription& type : types)
        width = std::max(width, type.name.size());
    const TypeDescription* previous = nullptr;
    for (const TypeDescription& type : types) {
        if (previous == nullptr || previous->kind != type.kind)
            fmt::print("{}{}s:\n", previous == nullptr ? "" : "\n", type.kind);
        const bool isOtherForm = previous != nullptr && previous->name == type.name;
        fmt::print("  {:{}}  {}{}{}\n", isOtherForm ? "  with parts" : type.name, width, summaryOf(type.doc),
                   type.doc.empty() ? "" : " ", type.isUser ? "(" + type.file.filename().string() + ")" : "");
        previous = &type;
    }
    printMessage("\n`isograd list TYPE` shows a type's fields.");
}

nlohmann::json toJson(const std::optional<std::array<float, 2>>& interval) {
    return interval ? nlohmann::json::parse(fmt::format("[{}, {}]", interval->front(), interval->back()))
                    : nlohmann::json();
}

nlohmann::json toJson(const TypeDescription& type) {
    nlohmann::json fields = nlohmann::json::array();
    for (const FieldDescription& field : type.fields)
        fields.push_back(
            {{"name", field.name},
             {"type", field.type},
             // TOML's numbers and arrays of them are JSON too.
             {"default", field.defaultValue.empty() ? nlohmann::json() : nlohmann::json::parse(field.defaultValue)},
             {"required", field.isRequired},
             {"range", toJson(field.range)},
             {"limits", toJson(field.limits)},
             {"differentiable", field.differentiable},
             {"doc", field.doc}});
    return {{"name", type.name},          {"struct", type.structName}, {"kind", type.kind},   {"doc", type.doc},
            {"file", type.file.string()}, {"line", type.line},         {"user", type.isUser}, {"fields", fields}};
}

class ListCommand : public Command {
public:
    void declare(Options& options) override {
        options.positional("TYPE", &arguments_,
                           "A type to describe. Name .slang files or scenes too, to see their types");
        declareJson(options, &json_);
    }

    int run() override {
        std::vector<std::string> names;
        std::vector<std::filesystem::path> files;
        for (const std::string& argument : arguments_) {
            if (argument.find_first_of("./") == std::string::npos)
                names.push_back(argument);
            else
                files.emplace_back(argument);
        }
        const Engine engine({.opensDeviceLazily = true});
        const std::vector<TypeDescription> all = describeTypes(engine, files);
        const bool hasModules =
            std::ranges::any_of(all, &TypeDescription::isUser) ||
            std::ranges::any_of(files, [](const auto& file) { return file.extension() == ".slang"; });
        const std::vector<TypeDescription> types = choose(all, names, hasModules);

        if (json_) {
            nlohmann::json list = nlohmann::json::array();
            for (const TypeDescription& type : types)
                list.push_back(toJson(type));
            printJson({{"types", list}});
        } else if (names.empty() && !hasModules) {
            printOverview(types);
        } else {
            for (const TypeDescription& type : types) {
                fmt::print("{}", &type == types.data() ? "" : "\n");
                printDetails(type);
            }
        }
        return 0;
    }

private:
    /// The types that are named; else the user's, if there are modules; else all.
    static std::vector<TypeDescription> choose(std::vector<TypeDescription> types,
                                               const std::vector<std::string>& names, bool hasModules) {
        const auto isCalled = [](const TypeDescription& type, const std::string& name) {
            return type.name == name || type.structName == name;
        };
        std::vector<std::string> known;
        known.reserve(types.size());
        for (const TypeDescription& type : types)
            known.push_back(type.name);
        for (const std::string& name : names) {
            if (std::ranges::any_of(types, [&](const TypeDescription& type) { return isCalled(type, name); }))
                continue;
            const std::optional<std::string> nearest = suggestName(name, known);
            throw InputError(
                fmt::format("there is no type '{}'; {}", name,
                            nearest ? "did you mean '" + *nearest + "'?"
                                    : "`isograd list` shows the built-in ones, and `isograd list FILE.slang` yours"));
        }
        std::erase_if(types, [&](const TypeDescription& type) {
            if (names.empty())
                return hasModules && !type.isUser;
            return std::ranges::none_of(names, [&](const std::string& name) { return isCalled(type, name); });
        });
        if (types.empty())
            printMessage("No struct there implements ISDF or another interface of `import isograd;`.");
        return types;
    }

    std::vector<std::string> arguments_;
    bool json_ = false;
};

const Registration<ListCommand> kList("list", "List the types that scenes can use, or one type's fields");

} // namespace
} // namespace isograd
