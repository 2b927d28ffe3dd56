#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace isograd {

/// The version of the library that is running, such as "0.1.0".
std::string version();

struct EngineOptions {
    /// An index or part of a name, as `isograd devices` lists them. Empty for the best GPU, else the software driver.
    std::string device = {};
    /// Where compiled kernels are kept between runs. Empty for $XDG_CACHE_HOME/isograd. Processes may share it.
    std::filesystem::path cache = {};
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

    std::string deviceName() const;

private:
    friend class ComputeKernel;
    friend class DeviceBuffer;
    friend class LoadedScene;

    struct State;
    std::shared_ptr<State> state_;
};

} // namespace isograd
