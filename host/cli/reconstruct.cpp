#include "isograd/reconstruct.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/fit_summary.h"
#include "isograd/console.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class ReconstructCommand : public Command {
public:
    void declare(Options& options) override {
        options.add("FOLDER", "", &dataset_, "Photographs with transforms.json or COLMAP's text model").required();
        options
            .add("-o,--output", "FILE", &options_.output, "GLB, PLY, OBJ or STL; NAME.toml and NAME.html go beside it")
            .required();
        options
            .add("--resolution", "N", &options_.resolution,
                 "Cells along the longest side (default: to suit the photographs)")
            .range(kMinGridResolution, kMaxGridResolution);
        options.add("--bounds", "X0,Y0,Z0,X1,Y1,Z1|R", &bounds_,
                    "The box that holds the object (default: from its outlines)");
        options.add("--steps", "N", &options_.steps, "The fit's steps (default: 150 for each doubling of the grid)");
        options.flag("--resume", &options_.resumes, "Go on from the checkpoint");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        if (bounds_)
            options_.bounds = parseBounds(*bounds_);
        const Engine engine = device_.open();
        const InterruptGuard interrupt;
        const ReconstructResult result = reconstruct(engine, dataset_, options_, Console().monitor(interrupt.token()));

        printFitSummary(result.fit);
        printMessage(result.fit.isComplete ? fmt::format("Wrote {} ({} triangles) and {}", options_.output.string(),
                                                         result.mesh.mesh.triangles.size(), result.report.string())
                                           : "note: there is no mesh yet; --resume goes on");
        if (json_) {
            nlohmann::json summary = fitAsJson(engine, result.fit);
            summary.update({{"report", result.report.string()},
                            {"triangles", result.mesh.mesh.triangles.size()},
                            {"volume", result.mesh.volume}});
            printJson(summary);
        }
        return result.fit.isComplete ? 0 : 1;
    }

private:
    std::filesystem::path dataset_;
    DeviceArgument device_;
    ReconstructOptions options_;
    std::optional<std::string> bounds_;
    bool json_ = false;
};

const Registration<ReconstructCommand> kReconstruct("reconstruct", "Make a coloured mesh from posed photographs");

} // namespace
} // namespace isograd
