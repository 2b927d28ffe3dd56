#include "cli/command.h"

namespace isograd {

Option& Option::required() {
    isRequired = true;
    return *this;
}

Option& Option::choices(std::vector<std::string> values) {
    allowed = std::move(values);
    return *this;
}

Option& Option::range(double min, double max) {
    limits = {min, max};
    return *this;
}

Option& Option::implicit(std::string value) {
    implicitValue = std::move(value);
    return *this;
}

Option& Options::add(std::string names, std::string valueName, Option::Target target, std::string help) {
    options_.push_back({std::move(names), std::move(valueName), std::move(help), target});
    return options_.back();
}

Option& Options::positional(std::string name, Option::Target target, std::string help) {
    return add(std::move(name), "", target, std::move(help));
}

Option& Options::flag(std::string names, bool* target, std::string help) {
    return add(std::move(names), "", target, std::move(help));
}

std::vector<RegisteredCommand>& registeredCommands() {
    static std::vector<RegisteredCommand> commands;
    return commands;
}

} // namespace isograd
