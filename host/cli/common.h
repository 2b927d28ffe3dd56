#pragma once

#include "cli/command.h"
#include "isograd/engine.h"
#include "isograd/error.h"
#include "isograd/geometry.h"

#include <nlohmann/json_fwd.hpp>

#include <array>

namespace isograd {

/// The --device option.
class DeviceArgument {
public:
    void declare(Options& options);

    const std::string& selector() const { return selector_; }

    /// Opens the chosen device, or else `fallback`.
    Engine open(const std::string& fallback = {}) const;
    /// Gives notice if the device is the software driver for want of a GPU.
    void announce(const DeviceInfo& device) const;

private:
    std::string selector_;
};

/// Declares --json.
void declareJson(Options& options, bool* target);

/// Prints the one object that --json puts on standard output.
void printJson(const nlohmann::json& object);

/// Prints a line on standard error, where all but a command's result goes.
void printMessage(std::string_view message);

/// Reads "640x360". Throws InputError for anything but two positive numbers; the library has the upper limits.
std::array<int, 2> parseSize(std::string_view text);

/// Reads a box's two corners, or the half side of a cube about the origin.
BoundingBox parseBounds(const std::string& text);

} // namespace isograd
