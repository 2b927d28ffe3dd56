#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/scene_argument.h"
#include "fit/fit_report.h"
#include "program/load.h"
#include "scene/document.h"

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
        Program program(*context, loadScene(*context, scene_.source()));
        Fitter fitter(program);
        std::vector<Image> starts;
        for (const FitTarget& target : report_.empty() ? std::span<const FitTarget>() : fitter.targets())
            starts.push_back(fitter.render(target));

        const Stopwatch stopwatch;
        const double compileSecondsBefore = context->compileSeconds();
        const bool isComplete = optimize(fitter);
        const double seconds = stopwatch.seconds() - (context->compileSeconds() - compileSecondsBefore);
        save(program.scene());
        const size_t steps = std::max<size_t>(fitter.history().size(), 1) - 1;
        printMessage(fmt::format("Wrote {} ({} {} steps, {:.3g} s)", output_.string(),
                                 isComplete ? "fitted in" : "the best so far, stopped after", steps, seconds));

        const FitVerdict verdict = fitter.judge();
        for (const std::string& warning : verdict.warnings)
            printMessage("warning: " + warning);
        if (!report_.empty()) {
            const std::string title = program.scene().source.file.filename().string();
            writeFile(report_, fitReport(title, fitter, starts, verdict, program.scene()));
        }
        if (json_)
            printJson(summary(*context, program.scene(), fitter, verdict, seconds));
        return 0;
    }

private:
    /// Returns false if it was interrupted.
    static bool optimize(Fitter& fitter) {
        const InterruptFlag interrupt;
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

    void save(const Scene& fitted) const {
        Document document(fitted);
        for (const Value& value : fitted.fit->parameters)
            document.set(fitted, value);
        document.save(output_, fitted);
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
