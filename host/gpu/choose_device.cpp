#include "base/error.h"
#include "base/text.h"
#include "gpu/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace isograd {
namespace {

/// Greater is better.
auto merit(const DeviceInfo& device) {
    return std::tuple(device.whyUnusable.empty(), !device.isSoftware, device.kind == "discrete GPU",
                      device.memoryBytes);
}

bool matches(const DeviceInfo& device, const std::string& selector) {
    const bool isIndex = !selector.empty() && selector.size() <= 2 && // "4090" is part of a name.
                         selector.find_first_not_of("0123456789") == std::string::npos;
    if (isIndex)
        return std::stoi(selector) == device.index;
    // Mesa's software driver is called lavapipe, but names its device llvmpipe.
    const std::string names = device.name + (device.isSoftware ? " software lavapipe" : "");
    return lowercase(names).find(lowercase(selector)) != std::string::npos;
}

} // namespace

const DeviceInfo& chooseDevice(const std::vector<DeviceInfo>& devices, const std::string& selector) {
    const DeviceInfo* best = nullptr;
    std::vector<std::string> names;
    for (const DeviceInfo& device : devices) {
        names.push_back(fmt::format("{} ({})", device.index, device.name));
        if (matches(device, selector) && (best == nullptr || merit(device) > merit(*best)))
            best = &device;
    }
    if (best == nullptr)
        throw InputError(fmt::format("there is no device '{}'; choose from: {}", selector, join(names, ", ")));
    if (!best->whyUnusable.empty())
        throw SystemError(fmt::format("cannot use {}: {}", best->name, best->whyUnusable));
    return *best;
}

} // namespace isograd
