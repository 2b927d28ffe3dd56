#pragma once

#include "isograd/device.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace isograd {

class Commands;
struct DeviceState;

/// Every Vulkan device. Throws SystemError, with advice on what to install, if there is none.
std::vector<DeviceInfo> listDevices();

/// Sets `isWithheld` by a value of CUDA_VISIBLE_DEVICES, which Vulkan's drivers do not read. Throws SystemError if it
/// names a GPU that is not there.
void withholdOthers(std::vector<DeviceInfo>& devices, const std::string& visible);

/// The device that a selector names: an index, or part of a name in any letter case. An empty selector means the best
/// GPU, else the software driver. Throws InputError if nothing matches.
const DeviceInfo& chooseDevice(const std::vector<DeviceInfo>& devices, const std::string& selector);

struct DeviceOptions {
    std::string selector; ///< See chooseDevice.
    /// Turns the validation layers on, as ISOGRAD_VALIDATE=1 does. See takeValidationMessages.
    bool validate = false;
    /// For a window: the instance extensions that its surface needs. If there are any, the device gets the swapchain
    /// extension and a queue that also draws. gpu/vulkan_handles.h gives the rest.
    std::vector<std::string> windowExtensions;
    std::filesystem::path cache; ///< Where pipelines are kept. Empty for cacheFolder().
};

/// A Vulkan device with one queue. Any thread may use it; submits take turns.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});

    const DeviceInfo& info() const;

    /// Runs the commands that `record` gives, waits for them, and returns the device's own measure of their seconds.
    /// Keep a submit short, as a PacedDispatch does, since a GPU's driver ends long ones. `record` must not upload or
    /// download.
    ///
    ///     double seconds = device.submit([&](Commands& commands) { kernel.dispatch(commands, width, height); });
    double submit(const std::function<void(Commands&)>& record);

    /// For the gpu layer. Resources share it, so they may outlive the Device.
    const std::shared_ptr<DeviceState>& state() const { return state_; }

private:
    std::shared_ptr<DeviceState> state_;
};

/// The validation layers' warnings and errors since the last call, from every device of the process.
std::vector<std::string> takeValidationMessages();

} // namespace isograd
