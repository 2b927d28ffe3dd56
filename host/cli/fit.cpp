#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/fit_output.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/scene_argument.h"
#include "fit/fit_report.h"
#include "program/load.h"
#include "scene/inputs.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class FitCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FITTED.toml", &output_, "The same scene with the fitted values").required();
        options.add("--report", "FILE.html", &report_, "Pictures, the loss curve and each parameter's course");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        // Neither a target nor the scene may be lost to a slip of the hand.
        if (lowercaseExtension(output_) != ".toml")
            throw InputError(fmt::format("{}: the fitted scene needs a name that ends in .toml", output_.string()));
        requireWritable(output_);
        checkReportName(report_);

        const auto context = device_.open();
        Scene start = loadScene(*context, scene_.source());
        requireNotAnInput(report_, inputsOf(start));
        const FitOutput output(output_, start);
        Program program(*context, std::move(start));
        Fitter fitter(program);
        std::vector<Image> starts;
        for (const FitTarget& target : report_.empty() ? std::span<const FitTarget>() : fitter.targets())
            starts.push_back(fitter.render(target));

        const Stopwatch stopwatch;
        const double compileSecondsBefore = context->compileSeconds();
        const InterruptFlag interrupt;
        const bool isComplete = optimize(fitter, interrupt);
        const double seconds = stopwatch.seconds() - (context->compileSeconds() - compileSecondsBefore);
        const FitVerdict verdict = fitter.judge();
        const std::filesystem::path written = output.save(context->compiler(), program.scene(), verdict.matches);
        const size_t steps = std::max<size_t>(fitter.history().size(), 1) - 1;
        printMessage(fmt::format("Wrote {} ({} {} steps, {:.3g} s)", written.string(),
                                 isComplete ? "fitted in" : "the best so far, stopped after", steps, seconds));
        if (written != output_)
            printMessage(fmt::format("note: {} is the start, and only a match replaces it", output_.string()));
        for (const std::string& warning : verdict.warnings)
            printMessage("warning: " + warning);
        if (!report_.empty()) {
            const std::string title = program.scene().source.file.filename().string();
            writeFile(report_, fitReport(title, fitter, starts, verdict, program.scene()));
        }
        if (json_) {
            nlohmann::json json = summary(*context, program.scene(), fitter, verdict, seconds);
            json["output"] = written.string();
            printJson(json);
        }
        return verdict.matches ? 0 : 1;
    }

private:
    /// Returns false if it was interrupted.
    static bool optimize(Fitter& fitter, const InterruptFlag& interrupt) {
        ProgressBar bar("Fitting");
        while (fitter.step()) {
            bar.update(fitter.progress(), fmt::format("loss {:.3g}", fitter.history().back().loss));
            if (interrupt.isSet()) {
                fitter.keepBest();
                return false;
            }
        }
        return true;
    }

    static nlohmann::json summary(Context& context, const Scene& fitted, const Fitter& fitter,
                                  const FitVerdict& verdict, double seconds) {
        nlohmann::json values = nlohmann::json::object();
        for (const Value& value : fitted.fit->parameters)
            values[value.path] = std::vector(fitted.get(value).begin(), fitted.get(value).end());
        std::vector<double> losses;
        nlohmann::json courses = nlohmann::json::object();
        for (const FitStep& step : fitter.history()) {
            losses.push_back(step.loss);
            for (size_t i = 0; i < step.numbers.size(); ++i)
                courses[fitter.numbers()[i].value.path].push_back(step.numbers[i]);
        }
        return {{"device", context.device().info().name},
                {"compile_seconds", context.compileSeconds()},
                {"fit_seconds", seconds},
                {"losses", losses},
                {"courses", courses},
                {"parameters", values},
                {"matches", verdict.matches},
                {"typical_error", verdict.typicalError},
                {"worst_error", verdict.worstError},
                {"warnings", verdict.warnings}};
    }

    SceneArgument scene_;
    DeviceArgument device_;
    std::filesystem::path output_;
    std::filesystem::path report_;
    bool json_ = false;
};

const Registration<FitCommand> kRegistration("fit", "Fit a scene's parameters to pictures");

} // namespace
} // namespace isograd
