#include "cli/common.h"

#include "base/error.h"
#include "base/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace isograd {

void DeviceArgument::declare(Options& options) {
    options.add("--device", "INDEX|NAME", &selector_, "A device from `isograd devices` (default: the best GPU)");
}

std::unique_ptr<Context> DeviceArgument::open(DeviceOptions options) const {
    if (!selector_.empty())
        options.selector = selector_;
    auto context = std::make_unique<Context>(options);
    if (const DeviceInfo& device = context->device().info(); device.isSoftware && selector_.empty())
        printMessage(fmt::format("note: found no GPU, so using the slower software driver, {}", device.name));
    return context;
}

void declareJson(Options& options, bool* target) {
    options.flag("--json", target, "Print the result as one JSON object");
}

void checkReportName(const std::filesystem::path& page) {
    if (page.empty())
        return;
    // Also keeps a slip from replacing the scene or a module.
    if (lowercaseExtension(page) != ".html" && lowercaseExtension(page) != ".htm")
        throw InputError(page.string() + ": --report writes a web page, so its name must end in .html");
    requireWritable(page);
}

void printJson(const nlohmann::json& object) {
    // A file's name need not be UTF-8.
    fmt::print("{}\n", object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void printMessage(std::string_view message) {
    std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
}

glm::ivec2 parseSize(std::string_view text) {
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

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

} // namespace isograd
