#include "export/export.h"

#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/scene_argument.h"
#include "export/slopes.h"
#include "program/load.h"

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
        options_.language = languageFor(output_);
        requireWritable(output_);
        Compiler compiler;
        Scene scene = loadScene(compiler, scene_.source());
        requireNotASource(scene);
        scene.setTime(static_cast<float>(time_));
        if (hasUnknownSlopes(scene))
            measureSlopes(*device_.open(), scene);
        writeFile(output_, exportScene(compiler, scene, options_));
        printMessage(fmt::format("Wrote {0}, with {1}Distance, {1}Gradient, {1}Normal and {1}Object", output_.string(),
                                 options_.name));
        return 0;
    }

private:
    /// `export gear.toml -o gear.slang` is an easy slip.
    void requireNotASource(const Scene& scene) const {
        for (const std::filesystem::path& file : scene.catalog->files) {
            if (std::error_code ignored; std::filesystem::equivalent(file, output_, ignored))
                throw InputError(
                    fmt::format("{}: is one of the scene's own modules; choose another name", output_.string()));
        }
    }

    SceneArgument scene_;
    DeviceArgument device_;
    std::filesystem::path output_;
    ExportOptions options_;
    double time_ = 0;
};

const Registration<ExportCommand> kRegistration("export", "Write a scene's distance and normal as shader code");

} // namespace
} // namespace isograd
