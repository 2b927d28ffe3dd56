#include "isograd/export.h"
#include "cli/common.h"
#include "cli/scene_argument.h"

#include <fmt/core.h>

namespace isograd {
namespace {

class ExportCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FILE", &output_, "A .glsl, .hlsl, .metal, .wgsl or .slang file").required();
        options.add("--object", "NAME", &options_.object, "Only this object (default: all)");
        options.add("--name", "WORD", &options_.name, "What every name starts with (default: scene)");
        options.add("--time", "T", &time_, "The moment of the animation, in seconds").range(-1e9, 1e9);
        options.flag("--shadertoy", &options_.isForShadertoy, "Add a mainImage that draws the shapes");
        device_.declare(options);
    }

    int run() override {
        const Engine engine({.device = device_.selector(), .opensDeviceLazily = true});
        exportShader(engine, scene_.source(), output_, options_, time_);
        printMessage(fmt::format("Wrote {0}, with {1}Distance, {1}Gradient, {1}Normal and {1}Object", output_.string(),
                                 options_.name));
        return 0;
    }

private:
    SceneArgument scene_;
    DeviceArgument device_;
    std::filesystem::path output_;
    ExportOptions options_;
    double time_ = 0;
};

const Registration<ExportCommand> kExport("export", "Write a scene's distance and normal as shader code");

} // namespace
} // namespace isograd
