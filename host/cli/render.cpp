#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/frames.h"
#include "cli/progress.h"
#include "cli/sampling_arguments.h"
#include "cli/scene_argument.h"
#include "image/image_file.h"
#include "program/load.h"
#include "render/shot.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace isograd {
namespace {

class RenderCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FILE", &output_, "PNG, JPEG, EXR or PFM; the scene's name with .png by default");
        sampling_.declare(options);
        options.add("--aov", "NAME", &aov_, "Write this in place of the light")
            .choices({"normal", "depth", "albedo", "object"});
        options.add("--denoise", "METHOD", &denoise_, "Take the noise out of a path-traced picture")
            .choices({"builtin", "oidn"})
            .implicit("builtin");
        options.add("--compare", "PATH=A,B,C", &compare_, "Draw a labelled strip for each value");
        options.flag("--no-compare", &ignoresCompare_, "Leave the scene's [compare] table out");
        options.add("--time", "T", &time_, "The moment of the animation, in seconds").range(-1e9, 1e9);
        options.add("--frames", "N|A-B", &frames_, "Write the animation's frames, or some, as numbered files")
            .implicit("all");
        options.add("--time-limit", "SECONDS", &timeLimit_, "Write each picture as it is after this long")
            .range(0, 1e9);
        options.add("--repeat", "N", &repeat_, "Render N times, and report the median time").range(1, 100000);
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        if (time_ && frames_)
            throw InputError("give --time for one moment or --frames for a sequence, not both");
        if (aov_ && denoise_)
            throw InputError("an --aov has no noise; leave --denoise out");
        const SceneSource source = sampling_.applyTo(scene_.source());
        if (output_.empty())
            output_ = source.file.stem().string() + ".png";
        imageFormatFor(output_);
        requireWritable(output_);

        const auto context = device_.open();
        Scene scene = loadScene(*context, source);
        const FrameRange frames = frames_ ? parseFrames(*frames_, scene) : FrameRange{};
        Shot shot(*context, std::move(scene), shotOptions());

        const InterruptFlag interrupt;
        for (uint32_t frame = frames.first; frame < frames.end && !interrupt.isSet(); ++frame) {
            if (const auto& animation = shot.scene().animation)
                shot.setTime(frames_ ? static_cast<float>(frame) / animation->fps
                                     : static_cast<float>(time_.value_or(0)));
            renderFile(shot, frames_ ? numberedPath(output_, frame) : output_, interrupt);
        }
        if (json_)
            printJson(summary(*context, shot));
        return 0;
    }

private:
    ShotOptions shotOptions() const {
        const std::map<std::string, Aov> aovs{
            {"normal", Aov::Normal}, {"depth", Aov::Depth}, {"albedo", Aov::Albedo}, {"object", Aov::Object}};
        ShotOptions options;
        if (aov_)
            options.aov = aovs.at(*aov_);
        if (denoise_)
            options.denoise = *denoise_ == "oidn" ? DenoiseMethod::Oidn : DenoiseMethod::Builtin;
        if (compare_)
            options.compare = parseComparison(*compare_);
        options.ignoresCompare = ignoresCompare_;
        return options;
    }

    Picture takeWithProgress(Shot& shot, const std::string& label, const InterruptFlag& interrupt) const {
        ProgressBar bar(label);
        const Stopwatch stopwatch;
        const auto strips = static_cast<double>(shot.stripCount());
        const double total = shot.scene().render.samples;
        return shot.take([&](size_t strip, uint32_t samples) {
            const double byTime = timeLimit_ ? stopwatch.seconds() / std::max(*timeLimit_, 1e-9) : 0;
            const double bySamples = (static_cast<double>(strip) + std::min(samples / total, 1.0)) / strips;
            bar.update(std::min(std::max(byTime, bySamples), 1.0), fmt::format("{} of {} samples", samples, total));
            return !interrupt.isSet() && byTime < static_cast<double>(strip + 1) / strips;
        });
    }

    void renderFile(Shot& shot, const std::filesystem::path& path, const InterruptFlag& interrupt) {
        Picture picture;
        for (int run = 0; run == 0 || (run < repeat_ && !interrupt.isSet()); ++run) {
            picture = takeWithProgress(shot, path.filename().string(), interrupt);
            deviceSeconds_.push_back(picture.statistics.deviceSeconds);
        }
        shot.write(path, std::move(picture.image));
        written_.push_back(path.string());
        samplesTaken_ = picture.samples;
        badSamples_ += picture.statistics.badSamples;
        report(path, picture, aov_ ? 1 : shot.scene().render.samples);
    }

    static void report(const std::filesystem::path& path, const Picture& picture, uint32_t wanted) {
        const std::string samples = picture.samples < wanted
                                        ? fmt::format("stopped at {} of {} samples", picture.samples, wanted)
                                        : fmt::format("{} sample{}", picture.samples, picture.samples == 1 ? "" : "s");
        printMessage(fmt::format("Wrote {} ({}, {:.3g} s on the device)", path.string(), samples,
                                 picture.statistics.deviceSeconds));
        if (picture.statistics.hitLoopLimit) {
            printMessage(fmt::format("warning: dropped {} samples, as one ray needed more loop turns than this driver "
                                     "allows. Use a GPU, or lavapipe from Mesa 26 or later.",
                                     picture.statistics.badSamples));
        } else if (picture.statistics.badSamples > 0) {
            printMessage(fmt::format("warning: dropped {} samples that were not finite. `isograd check` finds shapes "
                                     "that cause this.",
                                     picture.statistics.badSamples));
        }
    }

    nlohmann::json summary(Context& context, const Shot& shot) const {
        return {{"device", context.device().info().name},
                {"driver", context.device().info().driver},
                {"compile_seconds", context.compileSeconds()},
                {"compilations", context.compiler().compilations()},
                {"gpu_seconds", deviceSeconds_.empty() ? 0 : median(deviceSeconds_)},
                {"bad_samples", badSamples_},
                {"samples", samplesTaken_},
                {"size", {shot.scene().render.width, shot.scene().render.height}},
                {"files", written_}};
    }

    SceneArgument scene_;
    SamplingArguments sampling_;
    DeviceArgument device_;
    std::filesystem::path output_;
    std::optional<std::string> aov_;
    std::optional<std::string> denoise_;
    std::optional<std::string> compare_;
    std::optional<std::string> frames_;
    std::optional<double> time_;
    std::optional<double> timeLimit_;
    int repeat_ = 1;
    bool ignoresCompare_ = false;
    bool json_ = false;

    std::vector<double> deviceSeconds_;
    std::vector<std::string> written_;
    uint32_t samplesTaken_ = 0;
    uint64_t badSamples_ = 0;
};

const Registration<RenderCommand> kRegistration("render", "Render a scene to a picture");

} // namespace
} // namespace isograd
