#include "farm/file_renderer.h"

#include "base/stopwatch.h"
#include "farm/emergency_writer.h"
#include "io/inputs.h"
#include "io/load.h"
#include "io/overrides.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace isograd {
namespace {

using Level = Message::Level;

void checkOptions(const RenderJobOptions& options, const Communicator& ranks) {
    const bool isExr = !Movie::isNamedBy(options.output) && imageFormatFor(options.output) == ImageFormat::Exr;
    if (options.time && Movie::isNamedBy(options.output))
        throw InputError(options.output.string() + ": a movie shows frames, and --time one moment");
    if (options.time && options.frames)
        throw InputError("give --time for one moment or --frames for a sequence, not both");
    if (options.aov && options.denoise)
        throw InputError("an --aov has no noise; leave --denoise out");
    if (options.samplesFrom && !isExr)
        throw InputError(options.output.string() + ": only an .exr file can say which samples it holds");
    if (options.samplesFrom && options.denoise)
        throw InputError("denoised parts cannot be merged; leave --denoise out");
    if (options.samplesFrom.value_or(0) < 0 || !(options.timeLimit.value_or(0) >= 0) ||
        !(options.checkpointSeconds >= 0))
        throw InputError("none of --samples-from, --time-limit and --checkpoint may be negative");
    if (options.repeat > 1 && (options.resumes || ranks.size() > 1))
        throw InputError("--repeat times whole renders on one device, so it goes with neither --resume nor MPI");
    if (ranks.isRoot() || options.frames)
        requireWritable(options.output);
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace

FileRenderer::FileRenderer(Context& context, const SceneSource& source, RenderJobOptions options,
                           const Communicator& ranks)
    : context_(context), ranks_(ranks), options_(std::move(options)) {
    checkOptions(options_, ranks);
    Scene scene = loadScene(context.compiler(), source);
    if (Movie::isNamedBy(options_.output) && !options_.frames)
        options_.frames = "all";
    if (options_.frames)
        frames_ = parseFrames(*options_.frames, scene);
    FrameOptions frame{.aov = options_.aov,
                       .denoise = options_.denoise,
                       .ignoresCompare = options_.ignoresCompare,
                       .haste = options_.repeat > 1 ? Haste::ManyPictures : Haste::FirstPicture};
    if (options_.compare)
        frame.compare = parseComparison(*options_.compare);
    renderer_ = std::make_unique<FrameRenderer>(context, std::move(scene), frame);
    checkSplitting();
    if (Movie::isNamedBy(options_.output)) {
        movie_.emplace(options_.output, frames_, renderer_->scene(), renderer_->hasAlpha());
        options_.output = movie_->framePattern();
    }
    if (renderer_->hasAlpha())
        requireAlphaFormat(options_.output);
    protectInputs();
}

RenderJobResult FileRenderer::run(const Monitor& monitor) {
    deviceSeconds_.clear();
    written_.clear();
    badSamples_ = 0;
    if (movie_)
        movie_->makeFolder();
    // Ranks share the samples of a single picture, and take turns at the frames of a sequence.
    if (frames_.end - frames_.first == 1) {
        renderFrame(frames_.first, ranks_, monitor);
    } else {
        for (uint32_t frame = frames_.first + ranks_.rank(); frame < frames_.end && !monitor.stop.stop_requested();
             frame += ranks_.size())
            renderFrame(frame, Communicator(), monitor);
    }
    RenderJobResult result = gatherResults();
    if (movie_ && finishMovie(monitor))
        result.files = {movie_->file()};
    return result;
}

bool FileRenderer::finishMovie(const Monitor& monitor) const {
    const bool isWhole =
        std::ranges::count(ranks_.exchange(monitor.stop.stop_requested() ? "stopped" : ""), "stopped") == 0;
    if (ranks_.isRoot() && isWhole) {
        movie_->assemble();
        monitor.say(Level::Info,
                    fmt::format("Wrote {} ({} frames)", movie_->file().string(), frames_.end - frames_.first));
    } else if (ranks_.isRoot()) {
        monitor.say(Level::Note, fmt::format("the frames so far are in {}; --resume goes on from them",
                                             options_.output.parent_path().string()));
    }
    return isWhole;
}

std::filesystem::path FileRenderer::pathOf(uint32_t frame) const {
    return options_.frames ? numberedPath(options_.output, frame) : options_.output;
}

SampleRange FileRenderer::wantedSamples() const {
    return {static_cast<uint32_t>(options_.samplesFrom.value_or(0)),
            options_.aov ? 1 : renderer_->scene().render.samples};
}

void FileRenderer::checkSplitting() const {
    const std::string obstacle = renderer_->whyNotSplittable();
    if (!obstacle.empty() && (options_.samplesFrom || (options_.resumes && !options_.frames)))
        throw InputError(
            fmt::format("{} cannot work here: {}", options_.samplesFrom ? "--samples-from" : "--resume", obstacle));
    if (const uint32_t end = wantedSamples().end(); end > kMaxSamples)
        throw InputError(fmt::format("--samples-from: the last sample is {}, not {}", kMaxSamples - 1, end - 1));
}

void FileRenderer::protectInputs() const {
    for (size_t strip = 0; strip < renderer_->stripCount(); ++strip) {
        const std::vector<std::filesystem::path> inputs = inputsOf(renderer_->scene(strip));
        for (uint32_t frame = frames_.first; frame < frames_.end; ++frame) {
            requireNotAnInput(pathOf(frame), inputs);
            requireNotAnInput(Checkpoint::fileFor(pathOf(frame)), inputs);
        }
    }
}

void FileRenderer::renderFrame(uint32_t frame, const Communicator& ranks, const Monitor& monitor) {
    const Task task{pathOf(frame), ranks, monitor};
    if (const auto& animation = renderer_->scene().animation)
        renderer_->setTime(options_.frames ? static_cast<float>(frame) / animation->fps
                                           : static_cast<float>(options_.time.value_or(0)));
    if (ranks.exchange(ranks.isRoot() && isFinished(task) ? "finished" : "").front() == "finished")
        return;

    if (const std::string obstacle = renderer_->whyNotSplittable(); obstacle.empty()) {
        renderInPasses(task);
    } else if (ranks.isRoot()) {
        if (ranks.size() > 1)
            monitor.say(Level::Note, "only one rank is at work, as " + obstacle);
        renderAtOnce(task);
    }
}

bool FileRenderer::isFinished(const Task& task) {
    if (const std::optional<RenderMetadata> old = RenderMetadata::read(task.path)) {
        const RenderMetadata wanted = RenderMetadata::of(*renderer_, task.path, SampleSet(wantedSamples()));
        if (options_.resumes && old->covers(wanted) && (options_.frames || old->outdoes(wanted))) {
            samplesTaken_ = old->samples.count();
            if (!options_.frames)
                task.monitor.say(Level::Info, fmt::format("Kept {}, which has {} samples already", task.path.string(),
                                                          samplesTaken_));
            return true;
        }
        // A preview is soon made again.
        if (renderer_->scene().render.integrator == Integrator::Path)
            requireNotOutdone(wanted, old, task.path);
    }
    requireWritable(task.path);
    return false;
}

FrameRenderer::Progress FileRenderer::watch(const Task& task) const {
    const auto strips = static_cast<double>(renderer_->stripCount());
    const double total = renderer_->scene().render.samples;
    return [&task, limit = options_.timeLimit, strips, total, stopwatch = Stopwatch()](size_t strip, uint32_t samples) {
        const double byTime = limit ? stopwatch.seconds() / std::max(*limit, 1e-9) : 0;
        const double bySamples = (static_cast<double>(strip) + std::min(samples / total, 1.0)) / strips;
        if (task.ranks.isRoot())
            task.monitor.report({task.path.filename().string(), std::min(std::max(byTime, bySamples), 1.0),
                                 fmt::format("{} of {} samples", samples, total)});
        return !task.monitor.stop.stop_requested() && byTime < static_cast<double>(strip + 1) / strips;
    };
}

void FileRenderer::renderAtOnce(const Task& task) {
    Picture picture;
    for (int run = 0; run == 0 || (run < options_.repeat && !task.monitor.stop.stop_requested()); ++run) {
        picture = renderer_->take(watch(task));
        deviceSeconds_.push_back(picture.statistics.deviceSeconds);
    }
    const SampleSet samples({0, picture.samples});
    write(task, std::move(picture), RenderMetadata::of(*renderer_, task.path, samples));
}

void FileRenderer::renderInPasses(const Task& task) {
    Checkpoint checkpoint(task.path, task.monitor);
    std::optional<DistributedRender> render;
    Picture picture;
    for (int run = 0; run == 0 || (run < options_.repeat && !task.monitor.stop.stop_requested()); ++run) {
        render.emplace(*renderer_, task.ranks, wantedSamples());
        if (task.ranks.isRoot() && options_.resumes)
            checkpoint.resume(*render);
        else if (task.ranks.isRoot() && run == 0)
            checkpoint.startAfresh(*render);
        runPasses(task, *render, checkpoint);
        if (!task.ranks.isRoot())
            return;
        const SampleSet& samples = render->result().samples;
        picture = renderer_->develop(render->result().pixels, render->result().alpha,
                                     {samples.span().first, samples.count()});
        accumulate(picture.statistics, render->statistics());
        deviceSeconds_.push_back(picture.statistics.deviceSeconds);
    }
    const bool isPart = !options_.denoise && imageFormatFor(task.path) == ImageFormat::Exr;
    const RenderMetadata metadata = RenderMetadata::of(*renderer_, task.path, render->result().samples);
    if (write(task, std::move(picture), metadata, isPart ? render->result().attributes() : ImageMetadata()) || isPart)
        checkpoint.settle(*render);
    else
        checkpoint.save(*render); // These samples are nowhere else.
}

void FileRenderer::runPasses(const Task& task, DistributedRender& render, Checkpoint& checkpoint) const {
    const FrameRenderer::Progress progress = watch(task);
    const bool isShared = task.ranks.size() > 1;
    std::optional<EmergencyWriter> emergency;
    if (isShared && task.ranks.isRoot())
        emergency.emplace(options_.denoise || options_.frames ? checkpoint.file() : task.path,
                          [&] { return task.monitor.stop.stop_requested(); });
    // With several ranks the first passes are short, so that the root always has most of the samples at hand.
    const auto passSeconds = [&, whole = Stopwatch()] {
        return std::min(options_.checkpointSeconds, isShared ? std::max(whole.seconds() / 4, 1.0) : HUGE_VAL);
    };
    for (Stopwatch unsaved;;) {
        render.runPass(passSeconds(), [&](uint32_t samples) { return progress(0, samples); });
        if (render.isDone())
            return;
        if (emergency)
            emergency->hold(render.result());
        if (task.ranks.isRoot() && unsaved.seconds() + passSeconds() >= options_.checkpointSeconds) {
            checkpoint.save(render);
            unsaved.restart();
        }
    }
}

bool FileRenderer::write(const Task& task, Picture picture, const RenderMetadata& metadata, ImageMetadata attributes) {
    const uint32_t wanted = wantedSamples().count;
    if (picture.samples < wanted) {
        // Other programs would take it for a finished frame.
        if (options_.frames && task.monitor.stop.stop_requested())
            return false;
        if (const std::optional<RenderMetadata> old = RenderMetadata::read(task.path); old && old->outdoes(metadata)) {
            samplesTaken_ = old->samples.count();
            task.monitor.say(Level::Info, fmt::format("Kept {}, which has {} samples; this render stopped at {}",
                                                      task.path.string(), samplesTaken_, picture.samples));
            return false;
        }
    }
    attributes.merge(metadata.attributes());
    renderer_->write(task.path, std::move(picture.image), attributes);
    written_.push_back(task.path.string());
    samplesTaken_ = picture.samples;
    badSamples_ += picture.statistics.badSamples;

    const std::string samples = picture.samples < wanted
                                    ? fmt::format("stopped at {} of {} samples", picture.samples, wanted)
                                    : fmt::format("{} sample{}", picture.samples, picture.samples == 1 ? "" : "s");
    if (!movie_)
        task.monitor.say(Level::Info, fmt::format("Wrote {} ({}, {:.3g} s on the device)", task.path.string(), samples,
                                                  picture.statistics.deviceSeconds));
    for (const std::string& warning : renderWarnings(picture.statistics))
        task.monitor.say(Level::Warning, warning);
    return true;
}

RenderJobResult FileRenderer::gatherResults() const {
    const RenderSettings& render = renderer_->scene().render;
    RenderJobResult result{.size = {static_cast<int>(render.width), static_cast<int>(render.height)},
                           .samples = samplesTaken_,
                           .statistics = {.deviceSeconds = median(deviceSeconds_)}};
    std::string mine;
    nlohmann::json::to_cbor(nlohmann::json::array({context_.device().info().name, written_, badSamples_}), mine);
    for (const std::string& message : ranks_.exchange(mine)) {
        const nlohmann::json theirs = nlohmann::json::from_cbor(message);
        result.devices.push_back(theirs[0]);
        for (const nlohmann::json& file : theirs[1])
            result.files.emplace_back(file.get<std::string>());
        result.statistics.badSamples += theirs[2].get<uint64_t>();
    }
    std::ranges::sort(result.files);
    return result;
}

} // namespace isograd
