#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/progress.h"
#include "cli/sampling_arguments.h"
#include "cli/scene_argument.h"
#include "fit/differences.h"
#include "fit/differentiator.h"
#include "image/image_file.h"
#include "image/signed_scale.h"
#include "image/strips.h"
#include "program/load.h"
#include "scene/inputs.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace isograd {
namespace {

/// The pictures in a row, each whole.
Image sideBySide(const std::vector<Image>& images) {
    const int width = images.front().width();
    Image row(width * static_cast<int>(images.size()), images.front().height());
    for (int x = 0; x < row.width(); ++x) {
        for (int y = 0; y < row.height(); ++y)
            row.at(x, y) = images[static_cast<size_t>(x / width)].at(x % width, y);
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
        const bool isForScreen = isDisplayFormat(imageFormatFor(output_));
        requireWritable(output_);

        const auto context = device_.open();
        SceneSource source = sampling_.applyTo(scene_.source());
        source.overrides.push_back({"render.integrator", "path", "grad"});
        Scene scene = loadScene(*context, source);
        requireNotAnInput(output_, inputsOf(scene));
        const Value value = scene.find(parameters_.front());
        const std::vector<Parameter> parameters = parametersOf(scene, {value});
        if (term_ == "apart")
            checkImageSize(int64_t{3} * scene.render.width, scene.render.height);
        if (scene.animation)
            scene.setTime(0);
        Program program(*context, std::move(scene));

        const GradientRequest request{View::of(program), {0, program.scene().render.samples}};
        const Image derivative = method_ == "differences" ? byDifferences(program, value, request)
                                                          : byAutodiff(program, parameters, request);
        writeImage(output_, isForScreen ? forScreen(derivative, value) : derivative);
        printMessage(fmt::format("Wrote {}", output_.string()));
        if (json_)
            printJson(summary(*context, derivative));
        return 0;
    }

private:
    std::vector<std::string> termNames() const {
        return term_ == "apart" ? std::vector<std::string>{"interior", "silhouette", "shadow"} : std::vector{term_};
    }

    Image byDifferences(Program& program, const Value& value, const GradientRequest& request) const {
        const float step = step_ ? static_cast<float>(*step_) : differenceStepFor(program, value);
        return differenceImage(program, value, step, request.view, request.samples);
    }

    Image byAutodiff(Program& program, const std::vector<Parameter>& parameters, GradientRequest request) {
        const std::map<std::string, uint32_t> terms{
            {"all", kAllTerms}, {"interior", kInteriorTerm}, {"silhouette", kSilhouetteTerm}, {"shadow", kShadowTerm}};
        Differentiator differentiator(program, parameters);
        std::vector<Image> images;
        for (const std::string& name : termNames()) {
            ProgressBar bar(name == "all" ? parameters_.front() : name);
            differentiator.setProgress([&](double share) { bar.update(share); });
            request.terms = terms.at(name);
            images.push_back(differentiator.forward(request).derivative);
        }
        statistics_ = differentiator.statistics();
        for (const std::string& warning : gradientWarnings(differentiator))
            printMessage("warning: " + warning);
        return sideBySide(images);
    }

    Image forScreen(const Image& derivative, const Value& value) const {
        const float range = signedRangeFor(derivative);
        Image colors = signedColors(derivative, range);
        if (term_ != "all")
            labelStrips(colors, termNames());
        return withSignedLegend(colors, range, "d pixel / d " + value.path);
    }

    nlohmann::json summary(Context& context, const Image& derivative) const {
        glm::dvec4 sum{};
        for (const glm::vec4& pixel : derivative.pixels())
            sum += pixel;
        nlohmann::json json{{"device", context.device().info().name},
                            {"compile_seconds", context.compileSeconds()},
                            {"method", method_},
                            {"sum", {sum.r, sum.g, sum.b}}};
        if (statistics_)
            json.update({{"gpu_seconds", statistics_->deviceSeconds}, {"bad_samples", statistics_->badSamples}});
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
    std::optional<RenderStatistics> statistics_;
};

const Registration<GradCommand> kRegistration("grad", "Write the derivative of each pixel by one parameter");

} // namespace
} // namespace isograd
