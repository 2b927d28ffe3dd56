#include "api/boundary.h"
#include "platform/installation.h"

namespace isograd {

std::string version() {
    return std::string(isogradVersion());
}

std::string compilerVersion() {
    return std::string(slangVersion());
}

std::filesystem::path examplesFolder() {
    return guarded([] { return dataFolder() / "examples"; });
}

Engine::Engine(const EngineOptions& options)
    : state_(guarded([&] {
          return std::make_shared<State>(
              DeviceOptions{
                  .selector = options.device, .windowExtensions = options.windowExtensions, .cache = options.cache},
              CompilerOptions{.cache = options.cache},
              options.opensDeviceLazily ? Context::Opening::AtFirstUse : Context::Opening::Now);
      })) {}

std::vector<DeviceInfo> Engine::devices() {
    return guarded(listDevices);
}

DeviceInfo Engine::defaultDevice() {
    return guarded([] { return DeviceInfo(chooseDevice(listDevices(), "")); });
}

const DeviceInfo& Engine::device() const {
    return *guarded([&] { return &state_->device().info(); });
}

std::string Engine::deviceName() const {
    return device().name;
}

double Engine::compileSeconds() const {
    return state_->compileSeconds();
}

int Engine::compilations() const {
    return state_->compiler().compilations();
}

} // namespace isograd
