#pragma once

#include "cli/command.h"
#include "program/context.h"

#include <glm/vec2.hpp>
#include <nlohmann/json_fwd.hpp>

namespace isograd {

/// The --device option.
class DeviceArgument {
public:
    void declare(Options& options);

    /// Opens the chosen device, or else that of `options`. Gives notice if it is the software driver for want of a GPU.
    std::unique_ptr<Context> open(DeviceOptions options = {}) const;

private:
    std::string selector_;
};

/// Declares --json.
void declareJson(Options& options, bool* target);

/// Throws an InputError unless the page of --report can be written, or none is wanted.
void checkReportName(const std::filesystem::path& page);

/// Prints the one object that --json puts on standard output.
void printJson(const nlohmann::json& object);

/// Prints a line on standard error, where all but a command's result goes.
void printMessage(std::string_view message);

/// Reads "640x360". Throws InputError for anything but two positive numbers; callers have their own upper limits.
glm::ivec2 parseSize(std::string_view text);

/// The median of the times of --repeat.
double median(std::vector<double> values);

} // namespace isograd
