#include "cli/common.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <sstream>

namespace isograd {

void DeviceArgument::declare(Options& options) {
    options.add("--device", "INDEX|NAME", &selector_, "A device from `isograd devices` (default: the best GPU)");
}

Engine DeviceArgument::open(const std::string& fallback) const {
    Engine engine({.device = selector_.empty() ? fallback : selector_});
    announce(engine.device());
    return engine;
}

void DeviceArgument::announce(const DeviceInfo& device) const {
    if (device.isSoftware && selector_.empty())
        printMessage(fmt::format("note: found no GPU, so using the slower software driver, {}", device.name));
}

void declareJson(Options& options, bool* target) {
    options.flag("--json", target, "Print the result as one JSON object");
}

void printJson(const nlohmann::json& object) {
    // A file's name need not be UTF-8.
    fmt::print("{}\n", object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void printMessage(std::string_view message) {
    std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
}

std::array<int, 2> parseSize(std::string_view text) {
    const auto parse = [&](std::string_view digits) {
        int value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc() || end != digits.data() + digits.size() || value < 1)
            throw InputError(fmt::format("--size: expected a width and a height such as 640x360, not '{}'", text));
        return value;
    };
    const size_t cross = text.find_first_of("xX");
    return {parse(text.substr(0, cross)), parse(cross == std::string_view::npos ? "" : text.substr(cross + 1))};
}

BoundingBox parseBounds(const std::string& text) {
    std::string spaced = text;
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream words(spaced);
    std::vector<float> n;
    for (float number = 0; words >> number;)
        n.push_back(number);
    if (words.eof() && n.size() == 1)
        return {{-n[0], -n[0], -n[0]}, {n[0], n[0], n[0]}};
    if (words.eof() && n.size() == 6)
        return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    throw InputError(
        fmt::format("--bounds: expected a low and a high corner such as -1,0,-1,1,2,1, or one number for a "
                    "cube that reaches that far from the origin, not '{}'",
                    text));
}

} // namespace isograd
