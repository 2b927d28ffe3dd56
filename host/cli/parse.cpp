// The only file that includes CLI11, which is slow to compile.

#include "cli/command.h"
#include "isograd/console.h"
#include "isograd/engine.h"
#include "isograd/error.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace isograd {
namespace {

/// Checks the text of one argument and stores it in the option's target.
struct Assignment {
    void operator()(bool* target) const { *target = true; }
    void operator()(std::string* target) const { *target = text; }
    void operator()(std::filesystem::path* target) const {
        if (text.empty())
            throw failure("a file name");
        *target = text;
    }
    void operator()(int* target) const { *target = number<int>("a whole number"); }
    void operator()(double* target) const { *target = number<double>("a number"); }
    template <typename T>
    void operator()(std::optional<T>* target) const {
        (*this)(&target->emplace());
    }
    template <typename T>
    void operator()(std::vector<T>* target) const {
        (*this)(&target->emplace_back());
    }

    template <typename T>
    T number(const std::string& kind) const {
        T value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        const auto [min, max] = option.limits.value_or(std::pair(-HUGE_VAL, HUGE_VAL));
        if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) || value < min ||
            value > max)
            throw failure(option.limits ? fmt::format("{} from {} to {}", kind, min, max) : kind);
        return value;
    }

    std::string name() const { return option.names.substr(option.names.rfind(',') + 1); }

    InputError failure(const std::string& expected) const {
        return InputError(fmt::format("{}: expected {}, not '{}'", name(), expected, text));
    }

    void apply() const {
        const std::vector<std::string>& allowed = option.allowed;
        if (!allowed.empty() && std::find(allowed.begin(), allowed.end(), text) == allowed.end()) {
            const std::optional<std::string> nearest = suggestName(text, allowed);
            throw InputError(fmt::format("{}: '{}' is not a choice; {}", name(), text,
                                         nearest ? "did you mean '" + *nearest + "'?"
                                                 : fmt::format("expected one of: {}", fmt::join(allowed, ", "))));
        }
        std::visit(*this, option.target);
    }

    const Option& option;
    const std::string& text;
};

void declare(CLI::App& app, const Option& option) {
    const bool isList = std::holds_alternative<std::vector<std::string>*>(option.target) ||
                        std::holds_alternative<std::vector<std::filesystem::path>*>(option.target);
    const std::string help =
        option.help + (option.allowed.empty() ? "" : fmt::format(": {}", fmt::join(option.allowed, ", ")));
    CLI::Option* added = nullptr;
    if (std::holds_alternative<bool*>(option.target))
        added = app.add_flag(option.names, help)->disable_flag_override();
    else if (option.implicitValue && option.allowed.empty())
        added = app.add_option(option.names, help)
                    ->type_name("[" + option.valueName + "]")
                    ->expected(0, 1)
                    ->default_str(*option.implicitValue);
    else if (option.implicitValue)
        added = app.add_flag(option.names + "{" + *option.implicitValue + "}", help);
    else
        added = app.add_option(option.names, help)->type_name(option.valueName);

    if (!isList)
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    else if (option.names.starts_with('-'))
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    else
        added->expected(1, -1)->allow_extra_args();
    added->required(option.isRequired)->each([option](const std::string& text) { Assignment{option, text}.apply(); });
}

/// CLI11 would only say that something was not expected.
void rejectUnknown(const CLI::App& app, const std::vector<std::string>& known, const std::string& what) {
    for (const std::string& word : app.remaining())
        if (word != "--") {
            const auto nearest = suggestName(word.substr(0, word.find('=')), known);
            throw InputError(fmt::format("unknown {} '{}'; {}", what, word,
                                         nearest ? "did you mean '" + *nearest + "'?" : "--help lists what is valid"));
        }
}

} // namespace

Command* parseCommandLine(int argc, const char* const* argv) {
    CLI::App app("Write a shape once in Slang. Render it, check it, fit it to pictures and export it.", "isograd");
    app.set_version_flag("--version", fmt::format("isograd {} (Slang {})", version(), compilerVersion()));
    app.allow_extras()->require_subcommand(0, 1);

    std::vector<RegisteredCommand>& commands = registeredCommands();
    std::sort(commands.begin(), commands.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    std::vector<std::string> commandNames;
    for (const RegisteredCommand& each : commands) {
        Options options;
        each.command->declare(options);
        CLI::App& subcommand = *app.add_subcommand(each.name, each.summary)->group("Commands");
        for (const Option& option : options.all())
            declare(subcommand, option);
        commandNames.push_back(each.name);
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}; --help shows the usage", error.what()));
    }

    rejectUnknown(app, commandNames, "command");
    for (const RegisteredCommand& each : commands)
        if (const CLI::App& subcommand = *app.get_subcommand(each.name); subcommand.parsed()) {
            std::vector<std::string> optionNames;
            for (const CLI::Option* option : subcommand.get_options())
                for (const std::string& name : option->get_lnames())
                    optionNames.push_back("--" + name);
            rejectUnknown(subcommand, optionNames, "argument");
            return each.command.get();
        }
    throw InputError(fmt::format("a command is needed\n\n{}", CLI::detail::trim_copy(app.help())));
}

} // namespace isograd
