#pragma once

#include "isograd/device.h"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace isograd {

/// The version of the library that is running, such as "0.2.0".
std::string version();
/// That of the Slang compiler which it uses.
std::string compilerVersion();

/// Where the example scenes and shaders are installed.
std::filesystem::path examplesFolder();

struct EngineOptions {
    /// An index or part of a name, as `isograd devices` lists them. Empty for the best GPU, else the software driver.
    std::string device = {};
    /// Where compiled kernels are kept between runs. Empty for $XDG_CACHE_HOME/isograd. Processes may share it.
    std::filesystem::path cache = {};
    /// Opens the device only when something needs it. Describing types never does, and an export seldom.
    bool opensDeviceLazily = false;
    /// For a program with a window: the Vulkan instance extensions that its surface needs. If there are any, the device
    /// can present, and vulkan.h gives its handles.
    std::vector<std::string> windowExtensions = {};
};

/// A Vulkan device and the Slang compiler. Make one for each device that you use.
///
///     isograd::Engine engine;
///     isograd::Engine second({.device = "1"});
///
/// Copies share the device, and whatever is made with an engine keeps it alive. Slang runs in a child process, which
/// starts when something is first missing from the cache, so a crash of the compiler is only an Error.
class Engine {
public:
    explicit Engine(const EngineOptions& options = {});

    /// Every Vulkan device. Throws, with advice on what to install, if there is none.
    static std::vector<DeviceInfo> devices();
    /// The one that an engine takes if it is not told.
    static DeviceInfo defaultDevice();

    const DeviceInfo& device() const;
    std::string deviceName() const;

    /// Spent so far on compiling and making pipelines, added up over threads.
    double compileSeconds() const;
    /// How often the cache lacked something, and Slang ran.
    int compilations() const;

private:
    friend struct EngineAccess;

    struct State;
    std::shared_ptr<State> state_;
};

} // namespace isograd
