#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/common.h"
#include "scene/description.h"
#include "scene/read.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace isograd {
namespace {

/// The first sentence of a comment.
std::string summaryOf(const std::string& doc) {
    const std::string text = replaceAll(doc, "\n", " ");
    const size_t end = text.find(". ");
    return end == std::string::npos ? text : text.substr(0, end + 1);
}

std::string notesOn(const FieldDescription& field) {
    std::vector<std::string> notes;
    if (field.range)
        notes.push_back(fmt::format("usually {} to {}", field.range->low, field.range->high));
    if (field.limits && field.limits->high >= kOpenEnd)
        notes.push_back(fmt::format("at least {}", field.limits->low));
    else if (field.limits)
        notes.push_back(fmt::format("limits {} to {}", field.limits->low, field.limits->high));
    if (!field.differentiable && field.type.starts_with("float"))
        notes.emplace_back("no derivative");
    return notes.empty() ? "" : "  (" + join(notes, "; ") + ")";
}

void printIndented(const std::string& text, std::string_view indent) {
    if (!text.empty())
        fmt::print("{}{}\n", indent, replaceAll(text, "\n", "\n" + std::string(indent)));
}

void printDetails(const TypeDescription& described) {
    const TypeInfo& type = *described.type;
    fmt::print("{} ({}, {}:{})\n", described.name, kindName(type.kind), type.file.string(), type.line);
    printIndented(type.doc, "  ");
    if (!described.obstacle.empty())
        fmt::print("  It cannot be used in a scene: {}.\n", described.obstacle);
    fmt::print("\n{}", described.fields.empty() ? "  It has no fields.\n" : "");
    for (const FieldDescription& field : described.fields) {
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
        if (previous == nullptr || previous->type->kind != type.type->kind)
            fmt::print("{}{}s:\n", previous == nullptr ? "" : "\n", kindName(type.type->kind));
        const bool isOtherForm = previous != nullptr && previous->name == type.name;
        fmt::print("  {:{}}  {}{}{}\n", isOtherForm ? "  with parts" : type.name, width, summaryOf(type.type->doc),
                   type.type->doc.empty() ? "" : " ",
                   type.type->isUser ? "(" + type.type->file.filename().string() + ")" : "");
        previous = &type;
    }
    printMessage("\n`isograd list TYPE` shows a type's fields.");
}

nlohmann::json toJson(const std::optional<Interval>& interval) {
    return interval ? nlohmann::json::parse(fmt::format("[{}, {}]", interval->low, interval->high)) : nlohmann::json();
}

nlohmann::json toJson(const TypeDescription& described) {
    nlohmann::json fields = nlohmann::json::array();
    for (const FieldDescription& field : described.fields)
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
    const TypeInfo& type = *described.type;
    return {{"name", described.name},     {"struct", type.name}, {"kind", kindName(type.kind)}, {"doc", type.doc},
            {"file", type.file.string()}, {"line", type.line},   {"user", type.isUser},         {"fields", fields}};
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
        std::vector<std::filesystem::path> modules;
        for (const std::string& argument : arguments_) {
            if (argument.find_first_of("./") == std::string::npos)
                names.push_back(argument);
            else
                std::ranges::copy(modulesOf({.file = argument}), std::back_inserter(modules));
        }
        const Catalog catalog = Compiler().reflect(modules);
        const std::vector<TypeDescription> types = choose(describeTypes(catalog), names, !modules.empty());

        if (json_) {
            nlohmann::json list = nlohmann::json::array();
            for (const TypeDescription& type : types)
                list.push_back(toJson(type));
            printJson({{"types", list}});
        } else if (names.empty() && modules.empty()) {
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
            return type.name == name || type.type->name == name;
        };
        std::vector<std::string> known;
        known.reserve(types.size());
        for (const TypeDescription& type : types)
            known.push_back(type.name);
        for (const std::string& name : names) {
            if (std::ranges::any_of(types, [&](const TypeDescription& type) { return isCalled(type, name); }))
                continue;
            const std::optional<std::string> nearest = nearestName(name, known);
            throw InputError(
                fmt::format("there is no type '{}'; {}", name,
                            nearest ? "did you mean '" + *nearest + "'?"
                                    : "`isograd list` shows the built-in ones, and `isograd list FILE.slang` yours"));
        }
        std::erase_if(types, [&](const TypeDescription& type) {
            if (names.empty())
                return hasModules && !type.type->isUser;
            return std::ranges::none_of(names, [&](const std::string& name) { return isCalled(type, name); });
        });
        if (types.empty())
            printMessage("No struct there implements ISDF or another interface of `import isograd;`.");
        return types;
    }

    std::vector<std::string> arguments_;
    bool json_ = false;
};

const Registration<ListCommand> kRegistration("list", "List the types that scenes can use, or one type's fields");

} // namespace
} // namespace isograd
