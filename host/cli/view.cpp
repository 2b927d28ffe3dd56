#include "cli/common.h"
#include "cli/scene_argument.h"
#include "image/image.h"
#include "program/load.h"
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
        const SceneSource source = scene_.source();
        const glm::ivec2 size = parseSize(size_);
        checkImageSize(size.x, size.y);
        // A file with mistakes opens, so that they can be mended; a name that is neither a file nor a type does not.
        if (std::error_code error; !std::filesystem::is_regular_file(source.file, error)) {
            Compiler compiler;
            loadScene(compiler, source);
        }
        Window window(size);
        const std::unique_ptr<Context> context = device_.open({.windowExtensions = window.vulkanExtensions()});
        runViewer(window, *context, source, entryPoint_, printMessage);
        return 0;
    }

private:
    SceneArgument scene_;
    std::string size_ = "1280x800";
    std::string entryPoint_;
    DeviceArgument device_;
};

const Registration<ViewCommand> kRegistration("view", "Look at and edit a scene or a shader, which reloads when saved");

} // namespace
} // namespace isograd
