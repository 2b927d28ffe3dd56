#include "isograd/fit.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/fit_summary.h"
#include "cli/scene_argument.h"
#include "isograd/console.h"
#include "isograd/scene_data.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class FitCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options
            .add("-o,--output", "FITTED.toml", &options_.output,
                 "The same scene, or GLSL shader, with the fitted values")
            .required();
        options.add("--report", "FILE.html", &options_.report, "Pictures, the loss curve and each parameter's course");
        options.add("--target", "MESH", &target_, "A mesh or a point cloud to match, in place of fit.target");
        options.flag("--resume", &options_.resumes, "Go on from the checkpoint of a fit of tensors");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        SceneSource source = scene_.source();
        if (!target_.empty()) {
            const std::filesystem::path folder = std::filesystem::absolute(source.file).parent_path();
            source.overrides.push_back({"fit.target",
                                        SceneData(std::filesystem::proximate(target_, folder).generic_string()).toml(),
                                        "--target"});
        }
        const Engine engine = device_.open();
        const InterruptGuard interrupt;
        const FitResult result = fitScene(engine, source, options_, Console().monitor(interrupt.token()));

        printFitSummary(result);
        if (result.output != options_.output)
            printMessage(fmt::format("note: {} is the start, and only a match replaces it", options_.output.string()));
        for (const std::string& warning : result.warnings)
            printMessage("warning: " + warning);
        if (json_)
            printJson(fitAsJson(engine, result));
        return result.matches ? 0 : 1;
    }

private:
    SceneArgument scene_;
    DeviceArgument device_;
    FitOptions options_;
    std::filesystem::path target_;
    bool json_ = false;
};

const Registration<FitCommand> kFit("fit", "Fit a scene's parameters to pictures, a mesh or a point cloud");

} // namespace
} // namespace isograd
