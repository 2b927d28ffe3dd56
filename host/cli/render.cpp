#include "cli/common.h"
#include "cli/console.h"
#include "cli/sampling_arguments.h"
#include "cli/scene_argument.h"
#include "isograd/console.h"
#include "isograd/render_job.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace isograd {
namespace {

class RenderCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FILE", &job_.output,
                    "PNG, JPEG, EXR or PFM, or a GIF, MP4, MOV or WebM movie; the scene's name with .png by default");
        sampling_.declare(options);
        options.add("--aov", "NAME", &aov_, "Write this in place of the light")
            .choices({"normal", "depth", "albedo", "object"});
        options.add("--denoise", "METHOD", &denoise_, "Take the noise out of a path-traced picture")
            .choices({"builtin", "oidn"})
            .implicit("builtin");
        options.add("--compare", "PATH=A,B,C", &job_.compare, "Draw a labelled strip for each value");
        options.flag("--no-compare", &job_.ignoresCompare, "Leave the scene's [compare] table out");
        options.add("--time", "T", &job_.time, "The moment of the animation, in seconds").range(-1e9, 1e9);
        options
            .add("--frames", "N|A-B", &job_.frames,
                 "Write the animation's frames, or some, as numbered files or a movie")
            .implicit("all");
        options.add("--time-limit", "SECONDS", &job_.timeLimit, "Write each picture as it is after this long")
            .range(0, 1e9);
        options.add("--repeat", "N", &job_.repeat, "Render N times, and report the median time").range(1, 100000);
        options.add("--samples-from", "N", &job_.samplesFrom, "Start at sample N, and write an EXR for `isograd merge`")
            .range(0, kMaxSamples - 1);
        options
            .add("--checkpoint", "SECONDS", &job_.checkpointSeconds, "Save the samples so far this often (default: 60)")
            .range(0, 1e9);
        options.flag("--resume", &job_.resumes, "Go on from the checkpoint, and skip the frames that are finished");
        options.flag("--no-mpi", &ignoresMpi_, "Work alone, even if an MPI launcher started this process");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = sampling_.applyTo(scene_.source());
        if (job_.output.empty())
            job_.output =
                source.file.stem().string() + (job_.samplesFrom ? fmt::format(".{}.exr", *job_.samplesFrom) : ".png");
        const std::map<std::string, Aov> aovs{
            {"normal", Aov::Normal}, {"depth", Aov::Depth}, {"albedo", Aov::Albedo}, {"object", Aov::Object}};
        if (aov_)
            job_.aov = aovs.at(*aov_);
        if (denoise_)
            job_.denoise = *denoise_ == "oidn" ? DenoiseMethod::Oidn : DenoiseMethod::Builtin;

        const Ranks ranks = ignoresMpi_ ? Ranks() : Ranks::ofLauncher();
        const Engine engine = device_.open(ranks.chooseDevice());
        RenderJob job(engine, source, job_, ranks);
        const InterruptGuard interrupt;
        const RenderJobResult result = job.run(Console().monitor(interrupt.token()));
        if (json_ && ranks.rank() == 0)
            printSummary(engine, result);
        return 0;
    }

private:
    static void printSummary(const Engine& engine, const RenderJobResult& result) {
        printJson({{"device", result.devices.front()},
                   {"devices", result.devices},
                   {"driver", engine.device().driver},
                   {"compile_seconds", engine.compileSeconds()},
                   {"compilations", engine.compilations()},
                   {"gpu_seconds", result.statistics.deviceSeconds},
                   {"bad_samples", result.statistics.badSamples},
                   {"samples", result.samples},
                   {"size", result.size},
                   {"files", std::vector<std::string>(result.files.begin(), result.files.end())}});
    }

    SceneArgument scene_;
    SamplingArguments sampling_;
    DeviceArgument device_;
    RenderJobOptions job_;
    std::optional<std::string> aov_;
    std::optional<std::string> denoise_;
    bool ignoresMpi_ = false;
    bool json_ = false;
};

const Registration<RenderCommand> kRender("render", "Render a scene to a picture");

} // namespace
} // namespace isograd
