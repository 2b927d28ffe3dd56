#include "api/boundary.h"
#include "api/jobs.h"
#include "base/hash.h"
#include "base/stopwatch.h"
#include "farm/scene_hash.h"
#include "io/fit_output.h"
#include "io/inputs.h"
#include "io/load.h"
#include "optimize/fit_checkpoint.h"
#include "optimize/fit_report.h"
#include "platform/files.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// Returns false if it was stopped.
bool optimize(const Program& program, Fitter& fitter, FitCheckpoint* checkpoint, const Monitor& monitor) {
    try {
        while (fitter.step()) {
            monitor.report({"Fitting", fitter.progress(), fmt::format("loss {:.3g}", fitter.history().back().loss)});
            throwIfCancelled();
            if (checkpoint != nullptr && checkpoint->isDue())
                checkpoint->write(program, fitter);
        }
        return true;
    } catch (const Cancelled&) {
        if (fitter.history().empty())
            throw;
        fitter.keepBest();
        const CancellationScope uninterrupted({});
        if (checkpoint != nullptr)
            checkpoint->write(program, fitter);
        return false;
    }
}

std::string hashOfStart(const Scene& start) {
    std::string text = fmt::format("{} {}", hashScene(start), start.fit->steps.value_or(0));
    for (const Value& value : start.fit->parameters)
        text += value.path;
    for (const FitView& view : start.fit->views)
        text += fmt::format(" {} {}", view.image.filename().string(), start.hash(view.camera));
    return hashHex(text);
}

void recordCourse(const Fitter& fitter, const Scene& fitted, FitResult& result) {
    for (const Value& value : fitted.fit->parameters)
        if (value.field->kind != FieldKind::Tensor)
            result.parameters[value.path] = {fitted.get(value).begin(), fitted.get(value).end()};
    for (const FitStep& step : fitter.history()) {
        result.losses.push_back(step.loss);
        for (size_t i = 0; i < step.numbers.size(); ++i)
            result.courses[fitter.numbers()[i].value.path].push_back(step.numbers[i]);
    }
}

} // namespace

FitResult runFit(Program& program, const std::filesystem::path& report, const Monitor& monitor,
                 const std::function<void(const FitResult&)>& keep, const FitOptions& saving) {
    std::optional<FitCheckpoint> checkpoint;
    if (const Scene& start = program.scene();
        !saving.output.empty() && start.fit && !tensorsOf(start, start.fit->parameters).empty())
        checkpoint.emplace(saving.output, hashOfStart(start), saving.checkpointSeconds);
    Fitter fitter(program);
    if (checkpoint)
        checkpoint->resume(program, fitter, saving.resumes);
    std::vector<Image> starts;
    for (size_t i = 0; !report.empty() && i < std::min(fitter.targets().size(), kMostReportedTargets); ++i)
        starts.push_back(fitter.render(fitter.targets()[i]));
    // A bad picture is to be found before the work.
    for (const FitView& view : program.scene().fit->heldOut)
        readTargets(program.scene(), view, 1);

    const Stopwatch stopwatch;
    const double compileSecondsBefore = program.context().compileSeconds();
    FitResult result;
    result.isComplete = optimize(program, fitter, checkpoint ? &*checkpoint : nullptr, monitor);
    result.seconds = stopwatch.seconds() - (program.context().compileSeconds() - compileSecondsBefore);

    // A fit that was stopped is judged too.
    const CancellationScope uninterrupted({});
    fitter.storeTensors();
    const FitVerdict verdict = fitter.judge();
    static_cast<FitVerdict&>(result) = verdict;
    recordCourse(fitter, program.scene(), result);
    keep(result);
    if (checkpoint && result.isComplete)
        checkpoint->remove();
    const auto heldOut = result.isComplete ? judgeHeldOut(program.scene(), fitter) : std::vector<HeldOutPictures>();
    result.heldOut.assign(heldOut.begin(), heldOut.end());
    if (!report.empty()) {
        const std::string title = program.scene().file.filename().string();
        writeFile(report, fitReport(title, fitter, starts, verdict, program.scene(), heldOut));
    }
    return result;
}

FitResult fitScene(const Engine& engine, const SceneSource& source, const FitOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        const std::filesystem::path& file = options.output;
        if (!file.empty()) {
            // Neither a target nor the scene may be lost to a slip of the hand.
            if (lowercaseExtension(file) != ".toml" && !isShaderFile(file))
                throw InputError(file.string() +
                                 ": the fitted scene needs a name that ends in .toml, and a shader one such as .glsl");
            requireWritable(file);
        }
        requireReportFile(options.report);

        Context& context = *EngineAccess::context(engine);
        Scene start = loadScene(context.compiler(), source);
        requireNotAnInput(options.report, inputsOf(start));
        const FitOutput output(file, std::move(start));
        // The derivatives of tensors are compiled whole.
        const Scene& first = output.start();
        const bool linksDerivatives = first.fit && tensorsOf(first, first.fit->parameters).empty();
        Program program(context, first, sceneKernels(context, first, linksDerivatives));
        std::filesystem::path written;
        FitResult result = runFit(
            program, options.report, monitor,
            [&](const FitResult& fitted) {
                if (!file.empty())
                    written = output.save(context.compiler(), program.scene(), fitted.matches);
            },
            options);
        result.output = written;
        return result;
    });
}

} // namespace isograd
