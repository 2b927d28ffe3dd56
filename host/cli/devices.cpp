#include "cli/common.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

nlohmann::json describe(const DeviceInfo& device) {
    return {{"index", device.index},
            {"name", device.name},
            {"kind", device.kind},
            {"driver", device.driver},
            {"vulkan", device.vulkanVersion},
            {"usable", device.whyUnusable.empty()},
            {"memory_bytes", device.memoryBytes},
            {"max_buffer_bytes", device.maxStorageBufferRange}};
}

class DevicesCommand : public Command {
public:
    void declare(Options& options) override { declareJson(options, &json_); }

    int run() override {
        const std::vector<DeviceInfo> devices = Engine::devices();
        const int chosen = Engine::defaultDevice().index;
        if (json_) {
            nlohmann::json list = nlohmann::json::array();
            for (const DeviceInfo& device : devices)
                list.push_back(describe(device));
            printJson({{"devices", list}, {"default", chosen}});
            return 0;
        }
        for (const DeviceInfo& device : devices) {
            fmt::print("{}  {}{}\n", device.index, device.name, device.index == chosen ? "  (default)" : "");
            if (device.whyUnusable.empty())
                fmt::print("   {}, {} MiB, Vulkan {}, {}\n", device.kind, device.memoryBytes >> 20,
                           device.vulkanVersion, device.driver);
            else
                fmt::print("   cannot be used: {}\n", device.whyUnusable);
        }
        return 0;
    }

private:
    bool json_ = false;
};

const Registration<DevicesCommand> kDevices("devices", "List the Vulkan devices");

} // namespace
} // namespace isograd
