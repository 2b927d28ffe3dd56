#include "base/text.h"
#include "gpu/device.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

namespace isograd {
namespace {

/// Greater is better.
auto merit(const DeviceInfo& device) {
    return std::tuple(device.whyUnusable.empty(), !device.isWithheld, !device.isSoftware, device.kind == "discrete GPU",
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

void withholdOthers(std::vector<DeviceInfo>& devices, const std::string& visible) {
    // Slurm numbers the GPUs that a process can open in the order of their addresses.
    std::map<std::string, std::string> uuidsByAddress;
    for (const DeviceInfo& device : devices) {
        if (!device.cudaUuid.empty())
            uuidsByAddress[device.pciAddress] = device.cudaUuid;
    }
    // These values give no GPU to CUDA, and say nothing of which to take.
    if (uuidsByAddress.empty() || visible.empty() || visible == "-1" || visible == "NoDevFiles")
        return;

    std::vector<std::string> given;
    std::istringstream entries(visible);
    for (std::string entry; std::getline(entries, entry, ',');) {
        const std::string name(trim(entry));
        const size_t before = given.size();
        for (int number = 0; const auto& [address, uuid] : uuidsByAddress) {
            if (name == std::to_string(number++) || (name.starts_with("GPU-") && uuid.starts_with(name)))
                given.push_back(uuid);
        }
        if (given.size() == before) // As in CUDA, the list ends here.
            break;
    }
    if (given.empty())
        throw SystemError(fmt::format("CUDA_VISIBLE_DEVICES is '{}', which is none of the {} NVIDIA GPUs that Vulkan "
                                      "finds; unset it to choose among them all",
                                      visible, uuidsByAddress.size()));
    for (DeviceInfo& device : devices)
        device.isWithheld = !device.cudaUuid.empty() && std::ranges::count(given, device.cudaUuid) == 0;
}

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
