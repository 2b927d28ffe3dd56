#include "cli/common.h"
#include "cli/scene_argument.h"
#include "viewer/viewer.h"

namespace isograd {
namespace {

class ViewCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("--size", "WxH", &size_, "The window's size (default: 1280x800)");
        options.add("--entry", "NAME", &entryPoint_, "A compute shader's entry point, if it has several");
        device_.declare(options);
    }

    int run() override {
        runViewer({.source = scene_.source(),
                   .windowSize = parseSize(size_),
                   .entryPoint = entryPoint_,
                   .device = device_.selector(),
                   .onDeviceOpened = [&](const DeviceInfo& device) { device_.announce(device); },
                   .report = printMessage});
        return 0;
    }

private:
    SceneArgument scene_;
    std::string size_ = "1280x800";
    std::string entryPoint_;
    DeviceArgument device_;
};

const Registration<ViewCommand> kView("view", "Look at and edit a scene or a shader, which reloads when saved");

} // namespace
} // namespace isograd
