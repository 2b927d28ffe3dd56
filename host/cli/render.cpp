#include "base/error.h"
#include "base/files.h"
#include "cli/checkpoint.h"
#include "cli/common.h"
#include "cli/frames.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/sampling_arguments.h"
#include "cli/scene_argument.h"
#include "farm/rescue.h"
#include "program/load.h"
#include "scene/inputs.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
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
        options.add("--samples-from", "N", &samplesFrom_, "Start at sample N, and write an EXR for `isograd merge`")
            .range(0, kMaxSamples - 1);
        options.add("--checkpoint", "SECONDS", &checkpointSeconds_, "Save the samples so far this often (default: 60)")
            .range(0, 1e9);
        options.flag("--resume", &resumes_, "Go on from the checkpoint, and skip the frames that are finished");
        options.flag("--no-mpi", &ignoresMpi_, "Work alone, even if an MPI launcher started this process");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = sampling_.applyTo(scene_.source());
        if (output_.empty())
            output_ = source.file.stem().string() + (samplesFrom_ ? fmt::format(".{}.exr", *samplesFrom_) : ".png");
        const Team team = ignoresMpi_ ? Team() : Team::ofLauncher();
        checkOptions(team);
        if (team.leads() || frames_)
            requireWritable(output_);

        const auto context = device_.open({.selector = team.chooseDevice()});
        Scene scene = loadScene(*context, source);
        const FrameRange frames = frames_ ? parseFrames(*frames_, scene) : FrameRange{};
        Shot shot(*context, std::move(scene), shotOptions());
        checkSplitting(shot);
        protectInputs(shot, frames);

        // Ranks take turns at the frames of a sequence, and share the samples of a single picture.
        const bool sharesSamples = frames.end - frames.first == 1;
        const Team alone;
        const InterruptFlag interrupt;
        if (sharesSamples) {
            renderFrame({shot, team, interrupt}, frames.first);
        } else {
            for (uint32_t frame = frames.first + team.rank(); frame < frames.end && !interrupt.isSet();
                 frame += team.size())
                renderFrame({shot, alone, interrupt}, frame);
        }
        printSummary(*context, shot, team);
        return 0;
    }

private:
    /// What one picture is made with.
    struct Job {
        Shot& shot;
        const Team& team;
        const InterruptFlag& interrupt;
    };

    void checkOptions(const Team& team) const {
        const bool isExr = imageFormatFor(output_) == ImageFormat::Exr;
        if (time_ && frames_)
            throw InputError("give --time for one moment or --frames for a sequence, not both");
        if (aov_ && denoise_)
            throw InputError("an --aov has no noise; leave --denoise out");
        if (samplesFrom_ && !isExr)
            throw InputError(fmt::format("{}: only an .exr file can say which samples it holds", output_.string()));
        if (samplesFrom_ && denoise_)
            throw InputError("denoised parts cannot be merged; leave --denoise out");
        if (repeat_ > 1 && (resumes_ || team.size() > 1))
            throw InputError("--repeat times whole renders on one device, so it goes with neither --resume nor MPI");
    }

    void checkSplitting(const Shot& shot) const {
        const std::string obstacle = shot.whyNotSplittable();
        if (!obstacle.empty() && (samplesFrom_ || (resumes_ && !frames_)))
            throw InputError(
                fmt::format("{} cannot work here: {}", samplesFrom_ ? "--samples-from" : "--resume", obstacle));
        if (const uint32_t end = wantedSamples(shot).end(); end > kMaxSamples)
            throw InputError(fmt::format("--samples-from: the last sample is {}, not {}", kMaxSamples - 1, end - 1));
    }

    std::filesystem::path pathOf(uint32_t frame) const { return frames_ ? numberedPath(output_, frame) : output_; }

    void protectInputs(const Shot& shot, FrameRange frames) const {
        for (size_t strip = 0; strip < shot.stripCount(); ++strip) {
            const std::vector<std::filesystem::path> inputs = inputsOf(shot.scene(strip));
            for (uint32_t frame = frames.first; frame < frames.end; ++frame) {
                requireNotAnInput(pathOf(frame), inputs);
                requireNotAnInput(Checkpoint(pathOf(frame)).file(), inputs);
            }
        }
    }

    SampleRange wantedSamples(const Shot& shot) const {
        return {static_cast<uint32_t>(samplesFrom_.value_or(0)), aov_ ? 1 : shot.scene().render.samples};
    }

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

    /// Whether --resume finds the picture there already. Throws if making it would replace a better one.
    bool isFinished(const Shot& shot, const std::filesystem::path& path) {
        const std::optional<Stamp> old = Stamp::read(path);
        if (old) {
            const Stamp wanted = Stamp::of(shot, path, SampleSet(wantedSamples(shot)));
            if (resumes_ && old->covers(wanted) && (frames_ || old->outdoes(wanted))) {
                samplesTaken_ = old->samples.count();
                if (!frames_)
                    printMessage(fmt::format("Kept {}, which has {} samples already", path.string(), samplesTaken_));
                return true;
            }
            // A preview is soon made again.
            if (shot.scene().render.integrator == Integrator::Path)
                requireNotOutdone(wanted, old, path);
        }
        requireWritable(path);
        return false;
    }

    void renderFrame(const Job& job, uint32_t frame) {
        const std::filesystem::path path = pathOf(frame);
        if (const auto& animation = job.shot.scene().animation)
            job.shot.setTime(frames_ ? static_cast<float>(frame) / animation->fps
                                     : static_cast<float>(time_.value_or(0)));
        if (job.team.exchange(job.team.leads() && isFinished(job.shot, path) ? "finished" : "").front() == "finished")
            return;

        if (const std::string obstacle = job.shot.whyNotSplittable(); obstacle.empty()) {
            renderInLegs(job, path);
        } else if (job.team.leads()) {
            if (job.team.size() > 1)
                printMessage("note: only one rank is at work, as " + obstacle);
            renderAtOnce(job, path);
        }
    }

    /// Shows the progress of one run, and says whether to go on.
    Shot::Progress watch(const Job& job, ProgressBar& bar) const {
        const auto strips = static_cast<double>(job.shot.stripCount());
        const double total = job.shot.scene().render.samples;
        return [this, &job, &bar, strips, total, stopwatch = Stopwatch()](size_t strip, uint32_t samples) {
            const double byTime = timeLimit_ ? stopwatch.seconds() / std::max(*timeLimit_, 1e-9) : 0;
            const double bySamples = (static_cast<double>(strip) + std::min(samples / total, 1.0)) / strips;
            if (job.team.leads())
                bar.update(std::min(std::max(byTime, bySamples), 1.0), fmt::format("{} of {} samples", samples, total));
            return !job.interrupt.isSet() && byTime < static_cast<double>(strip + 1) / strips;
        };
    }

    void renderAtOnce(const Job& job, const std::filesystem::path& path) {
        Picture picture;
        for (int run = 0; run == 0 || (run < repeat_ && !job.interrupt.isSet()); ++run) {
            ProgressBar bar(path.filename().string());
            picture = job.shot.take(watch(job, bar));
            deviceSeconds_.push_back(picture.statistics.deviceSeconds);
        }
        const SampleSet samples({0, picture.samples});
        write(job, path, std::move(picture), Stamp::of(job.shot, path, samples));
    }

    void renderInLegs(const Job& job, const std::filesystem::path& path) {
        Checkpoint checkpoint(path);
        std::optional<LongRender> render;
        Picture picture;
        for (int run = 0; run == 0 || (run < repeat_ && !job.interrupt.isSet()); ++run) {
            render.emplace(job.shot, job.team, wantedSamples(job.shot));
            if (job.team.leads() && resumes_)
                checkpoint.resume(*render);
            else if (job.team.leads() && run == 0)
                checkpoint.startAfresh(*render);
            runLegs(job, *render, checkpoint, path);
            if (!job.team.leads())
                return;
            const SampleSet& samples = render->result().samples;
            picture = job.shot.develop(render->result().pixels, {samples.span().first, samples.count()});
            accumulate(picture.statistics, render->statistics());
            deviceSeconds_.push_back(picture.statistics.deviceSeconds);
        }
        const bool isPart = !denoise_ && imageFormatFor(path) == ImageFormat::Exr;
        const Stamp stamp = Stamp::of(job.shot, path, render->result().samples);
        if (write(job, path, std::move(picture), stamp, isPart ? render->result().attributes() : ImageMetadata()) ||
            isPart)
            checkpoint.settle(*render);
        else
            checkpoint.save(*render); // These samples are nowhere else.
    }

    void runLegs(const Job& job, LongRender& render, Checkpoint& checkpoint, const std::filesystem::path& path) const {
        ProgressBar bar(path.filename().string());
        const Shot::Progress progress = watch(job, bar);
        std::optional<Rescue> rescue;
        if (job.team.size() > 1 && job.team.leads())
            rescue.emplace(denoise_ || frames_ ? checkpoint.file() : path, [&] { return job.interrupt.isSet(); });
        // A team's first legs are short, so that the leader always has most of the samples at hand.
        const auto legSeconds = [&, whole = Stopwatch()] {
            return std::min(checkpointSeconds_, job.team.size() > 1 ? std::max(whole.seconds() / 4, 1.0) : HUGE_VAL);
        };
        for (Stopwatch unsaved;;) {
            render.runLeg(legSeconds(), [&](uint32_t samples) { return progress(0, samples); });
            if (render.isDone())
                return;
            if (rescue)
                rescue->hold(render.result());
            if (job.team.leads() && unsaved.seconds() + legSeconds() >= checkpointSeconds_) {
                checkpoint.save(render);
                unsaved.restart();
            }
        }
    }

    /// Returns false if the picture was stopped too soon to be written.
    bool write(const Job& job, const std::filesystem::path& path, Picture picture, const Stamp& stamp,
               ImageMetadata metadata = {}) {
        const uint32_t wanted = wantedSamples(job.shot).count;
        if (picture.samples < wanted) {
            // Other programs would take it for a finished frame.
            if (frames_ && job.interrupt.isSet())
                return false;
            if (const std::optional<Stamp> old = Stamp::read(path); old && old->outdoes(stamp)) {
                samplesTaken_ = old->samples.count();
                printMessage(fmt::format("Kept {}, which has {} samples; this render stopped at {}", path.string(),
                                         samplesTaken_, picture.samples));
                return false;
            }
        }
        metadata.merge(stamp.attributes());
        job.shot.write(path, std::move(picture.image), metadata);
        written_.push_back(path.string());
        samplesTaken_ = picture.samples;
        badSamples_ += picture.statistics.badSamples;

        const std::string samples = picture.samples < wanted
                                        ? fmt::format("stopped at {} of {} samples", picture.samples, wanted)
                                        : fmt::format("{} sample{}", picture.samples, picture.samples == 1 ? "" : "s");
        printMessage(fmt::format("Wrote {} ({}, {:.3g} s on the device)", path.string(), samples,
                                 picture.statistics.deviceSeconds));
        for (const std::string& warning : renderWarnings(picture.statistics))
            printMessage("warning: " + warning);
        return true;
    }

    /// The leader speaks for all ranks.
    void printSummary(Context& context, const Shot& shot, const Team& team) const {
        std::string mine;
        nlohmann::json::to_cbor(nlohmann::json::array({context.device().info().name, written_, badSamples_}), mine);
        std::vector<std::string> devices;
        std::vector<std::string> files;
        uint64_t badSamples = 0;
        for (const std::string& message : team.exchange(mine)) {
            const nlohmann::json theirs = nlohmann::json::from_cbor(message);
            devices.push_back(theirs[0]);
            files.insert(files.end(), theirs[1].begin(), theirs[1].end());
            badSamples += theirs[2].get<uint64_t>();
        }
        std::ranges::sort(files);
        if (json_ && team.leads())
            printJson({{"device", devices.front()},
                       {"devices", devices},
                       {"driver", context.device().info().driver},
                       {"compile_seconds", context.compileSeconds()},
                       {"compilations", context.compiler().compilations()},
                       {"gpu_seconds", deviceSeconds_.empty() ? 0 : median(deviceSeconds_)},
                       {"bad_samples", badSamples},
                       {"samples", samplesTaken_},
                       {"size", {shot.scene().render.width, shot.scene().render.height}},
                       {"files", files}});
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
    std::optional<int> samplesFrom_;
    double checkpointSeconds_ = 60;
    int repeat_ = 1;
    bool resumes_ = false;
    bool ignoresMpi_ = false;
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
