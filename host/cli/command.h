#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace isograd {

/// One argument of a command, as Options returns it for more to be said about it.
struct Option {
    using Target = std::variant<bool*, int*, double*, std::string*, std::filesystem::path*, std::optional<int>*,
                                std::optional<double>*, std::optional<std::string>*, std::vector<std::string>*,
                                std::vector<std::filesystem::path>*>;

    std::string names;
    std::string valueName;
    std::string help;
    Target target;
    bool isRequired = false;
    std::vector<std::string> allowed;
    std::optional<std::pair<double, double>> limits;
    std::optional<std::string> implicitValue;

    Option& required();
    Option& choices(std::vector<std::string> values);
    Option& range(double min, double max);
    /// Makes the value optional: `--denoise` alone stands for `--denoise=VALUE`.
    Option& implicit(std::string value);
};

/// The arguments that a command takes. A target keeps its value if its argument is not given.
class Options {
public:
    /// `names` is "-o,--output" for an option, or "SCENE" for a positional argument. An option with a vector as its
    /// target may be repeated. The result is valid until the next call.
    Option& add(std::string names, std::string valueName, Option::Target target, std::string help);
    Option& positional(std::string name, Option::Target target, std::string help);
    Option& flag(std::string names, bool* target, std::string help);

    const std::vector<Option>& all() const { return options_; }

private:
    std::vector<Option> options_;
};

/// A subcommand. Each lives in a file of its own, which ends with its registration:
///
///     const Registration<RenderCommand> kRegistration("render", "Render a scene to a picture");
class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Options& options) = 0;

    /// Returns the exit status: 0, or 1 if a check failed or a fit does not match. Errors are thrown.
    virtual int run() = 0;
};

struct RegisteredCommand {
    std::string name;
    std::string summary;
    std::unique_ptr<Command> command;
};

std::vector<RegisteredCommand>& registeredCommands();

template <typename T>
struct Registration {
    Registration(const char* name, const char* summary) noexcept {
        registeredCommands().push_back({name, summary, std::make_unique<T>()});
    }
};

/// Fills in the arguments of the command that the command line names. Returns null if it only asked for help or the
/// version, which has then been printed. Throws InputError for bad usage.
Command* parseCommandLine(int argc, const char* const* argv);

} // namespace isograd
