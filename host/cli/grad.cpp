#include "cli/common.h"
#include "cli/console.h"
#include "cli/sampling_arguments.h"
#include "cli/scene_argument.h"
#include "isograd/scene.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace isograd {
namespace {

/// The pictures in a row, each whole.
Pixels sideBySide(const std::vector<Pixels>& pictures) {
    Pixels row{pictures.front().width * static_cast<int>(pictures.size()), pictures.front().height};
    for (int y = 0; y < row.height; ++y) {
        for (const Pixels& picture : pictures) {
            const auto line = std::span(picture.values).subspan(picture.index(0, y, 0), picture.index(0, 1, 0));
            row.values.insert(row.values.end(), line.begin(), line.end());
        }
    }
    return row;
}

class GradCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("--parameter", "PATH", &parameters_, "A float of the scene; a vector's numbers move together")
            .required();
        options.add("-o,--output", "FILE", &output_, "EXR or PFM for the values, PNG for a red-blue scale").required();
        options.add("--method", "NAME", &method_, "autodiff, or differences of two renders with one seed")
            .choices({"autodiff", "differences"});
        options.add("--step", "H", &step_, "The step to either side, for differences").range(1e-30, 1e30);
        options.add("--term", "NAME", &term_, "One term of the derivative, or the three side by side with 'apart'")
            .choices({"all", "interior", "silhouette", "shadow", "apart"});
        sampling_.declare(options);
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        if (parameters_.size() > 1)
            throw InputError("a picture holds the derivative by one --parameter; run grad once for each");
        if (method_ == "differences" && term_ != "all")
            throw InputError("differences cannot tell the terms apart; leave out --term or --method");
        requirePictureFile(output_);

        SceneSource source = sampling_.applyTo(scene_.source());
        source.overrides.push_back({"render.integrator", "path", "grad"});
        const Engine engine = device_.open();
        LoadedScene scene = LoadedScene::load(engine, source);
        scene.requireOutput(output_);
        const std::vector<std::string> terms =
            term_ == "apart" ? std::vector<std::string>{"interior", "silhouette", "shadow"} : std::vector{term_};
        const std::vector<double> size = scene.get("render.size");
        requirePictureFile(output_, static_cast<int>(size[0]) * static_cast<int>(terms.size()),
                           static_cast<int>(size[1]));

        const Pixels derivative = differentiate(scene, terms);
        writePixels(
            output_, derivative,
            {.derivativeBy = parameters_.front(), .labels = term_ == "all" ? std::vector<std::string>() : terms});
        printMessage(fmt::format("Wrote {}", output_.string()));
        if (json_)
            printJson(summary(engine, derivative));
        return 0;
    }

private:
    Pixels differentiate(LoadedScene& scene, const std::vector<std::string>& names) {
        const std::map<std::string, DerivativeTerm> terms{{"all", DerivativeTerm::All},
                                                          {"interior", DerivativeTerm::Interior},
                                                          {"silhouette", DerivativeTerm::Silhouette},
                                                          {"shadow", DerivativeTerm::Shadow}};
        std::vector<Pixels> pictures;
        std::set<std::string> warnings;
        for (const std::string& name : names) {
            const DerivativeOptions options{
                .term = terms.at(name), .byDifferences = method_ == "differences", .step = step_};
            pictures.push_back(scene.derivative(parameters_.front(), options, Console().monitor()));
            statistics_.deviceSeconds += scene.statistics().deviceSeconds;
            statistics_.badSamples += scene.statistics().badSamples;
            std::ranges::copy(scene.warnings(), std::inserter(warnings, warnings.end()));
        }
        for (const std::string& warning : warnings)
            printMessage("warning: " + warning);
        return sideBySide(pictures);
    }

    nlohmann::json summary(const Engine& engine, const Pixels& derivative) const {
        std::array<double, 3> sum{};
        for (size_t i = 0; i < derivative.values.size(); ++i)
            sum[i % 3] += derivative.values[i];
        nlohmann::json json{{"device", engine.deviceName()},
                            {"compile_seconds", engine.compileSeconds()},
                            {"method", method_},
                            {"sum", sum}};
        if (method_ == "autodiff")
            json.update({{"gpu_seconds", statistics_.deviceSeconds}, {"bad_samples", statistics_.badSamples}});
        return json;
    }

    SceneArgument scene_;
    SamplingArguments sampling_;
    DeviceArgument device_;
    std::vector<std::string> parameters_;
    std::filesystem::path output_;
    std::string method_ = "autodiff";
    std::string term_ = "all";
    std::optional<double> step_;
    bool json_ = false;
    RenderStatistics statistics_;
};

const Registration<GradCommand> kGrad("grad", "Write the derivative of each pixel by one parameter");

} // namespace
} // namespace isograd
