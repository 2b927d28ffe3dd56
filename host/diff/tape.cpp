#include "diff/tape.h"

#include "base/parallel.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <bit>

namespace isograd {

struct Tape::Batch {
    View view;
    uint32_t maxBounces = 0;
    float edgeWidth = 0;
    float cameraBandScale = 1;
    uint32_t terms = 0;
    uint32_t isOutline = 0;
    uint32_t firstPixel = 0;
    uint32_t pixelCount = 0;
    uint32_t firstSample = 0;
    uint32_t sampleCount = 0;
    uint32_t firstResult = 0;
    Use use = Use::Values;
    uint32_t hasPhotons = 0;
    uint32_t segmentCapacity = 0;
    uint32_t searchCapacity = 0;
    uint32_t edgeCapacity = 0;
};

struct Tape::Status {
    uint32_t segmentCount = 0;
    uint32_t silhouetteSearches = 0;
    uint32_t creaseSearches = 0;
    uint32_t edgeCount = 0;
    uint32_t wasCutShort = 0;
    uint32_t badSamples = 0;
};

namespace {

enum EdgeStage { kSilhouettes, kCreases, kEvaluateEdges };

constexpr size_t kSegmentBytes = 128;
constexpr size_t kMediumSegmentBytes = 32;
constexpr size_t kSkippedBytes = 32;
constexpr size_t kSearchBytes = 48;
constexpr size_t kEdgeBytes = 96;
constexpr uint32_t kSearchesPerSegment = 2;
constexpr uint32_t kSegmentsPerEdge = 4;

/// The least holds one path of the most bounces, with an edge in every slot. A GPU needs the most to keep busy.
constexpr uint32_t kLeastSegments = 1U << 17;
constexpr uint32_t kMostSegments = 1U << 22;

/// A batch is planned to fill this fraction of the tape, as the next may have longer paths.
constexpr double kPlannedFill = 0.8;

/// The band around edges, in pixels at the camera's target, and at most as a fraction of a typical object. A wider band
/// has less noise and more bias.
constexpr float kEdgePixels = 0.5F;
constexpr float kMostEdgeFraction = 0.01F;

/// As in slang/engine/gradients/recorder.slang.
constexpr float kMostBandGrowth = 6;

/// More samples can bear more noise, so the band narrows with them where a pixel shows its bias.
float cameraBandScaleFor(SampleRange samples) {
    constexpr float kFewSamples = 16;
    return std::clamp(std::pow(kFewSamples / static_cast<float>(samples.count), 0.25F), 0.125F, 1.0F);
}

float pixelSizeAtTarget(const Scene& scene, const View& view) {
    const Record camera{scene.camera.layout, view.cameraQuad};
    const auto has = [&](const char* field) { return camera.layout->field(field) != nullptr; };
    float height = kInfinity;
    if (has("fov") && has("position") && has("target")) {
        const float distance = glm::distance(scene.getFloat3(camera, "position"), scene.getFloat3(camera, "target"));
        height = 2 * distance * std::tan(glm::radians(scene.getFloat(camera, "fov")) / 2);
    } else if (has("height")) {
        height = scene.getFloat(camera, "height");
    }
    return height / static_cast<float>(view.size.y);
}

} // namespace

Tape::Tape(Program& program, std::span<const int32_t> slots)
    : program_(program), device_(program.context().device()), slots_(slots), status_(device_, sizeof(Status)),
      materialTracking_(device_, program.scene().objects.size() * sizeof(uint32_t)),
      mostSamples_(device_.info().isSoftware ? 8 : 256) {}

/// Also makes sure that the objects' boxes hold the band.
float Tape::edgeWidth(const View& view) {
    const float width =
        std::min(kEdgePixels * pixelSizeAtTarget(program_.scene(), view), kMostEdgeFraction * program_.typicalSize());
    if (const float widest = width * (program_.scene().hasMirrors() ? kMostBandGrowth : 1); margin_ < widest) {
        margin_ = 1.5F * widest;
        program_.setMargin(margin_);
        program_.refresh();
    }
    return width;
}

void Tape::noteTrackedMaterials() {
    // As in tape.slang.
    constexpr uint32_t kIsTracked = 1;
    constexpr uint32_t kIsTrackedAtZero = 2;
    const Scene& scene = program_.scene();
    std::vector<uint32_t> tracking;
    for (const Object& object : scene.objects) {
        uint32_t& flags = tracking.emplace_back();
        for (uint32_t word = object.material.word(); word < object.material.word() + object.material.layout->words;
             ++word)
            flags |= slots_[word] == -1 ? 0 : kIsTracked | (scene.parameters[word] == 0 ? kIsTrackedAtZero : 0);
    }
    if (tracking != trackingOnDevice_)
        materialTracking_.upload(tracking);
    trackingOnDevice_ = std::move(tracking);
}

void Tape::reserve(const GradientRequest& request, Run run, Use use) {
    if (values_.size() < run.count * sizeof(glm::vec4)) {
        values_ = Buffer(device_, run.count * sizeof(glm::vec4), "the derivatives");
        firstSegments_ = Buffer(device_, run.count * sizeof(uint32_t), "the derivatives");
    }
    const DeviceInfo& info = device_.info();
    const uint64_t affordable =
        info.isSoftware ? kLeastSegments
                        : std::min<uint64_t>(info.maxStorageBufferRange, info.memoryBytes / 16) / kSegmentBytes;
    const uint64_t useful = uint64_t{4} * run.count * request.samples.count;
    const auto capacity = static_cast<uint32_t>(
        std::clamp<uint64_t>(std::bit_floor(std::min(affordable, useful)), kLeastSegments, kMostSegments));
    segmentCapacity_ = std::max(segmentCapacity_, capacity);
    const auto provide = [&](Buffer& buffer, bool isNeeded, size_t bytesPerSegment) {
        if (const size_t bytes = isNeeded ? segmentCapacity_ * bytesPerSegment : 0; !buffer || buffer.size() < bytes)
            buffer = Buffer(device_, bytes, "the paths of a derivative");
    };
    const bool hasEdges = use == Use::Forward || use == Use::Reverse;
    provide(segments_, use != Use::Values, kSegmentBytes);
    provide(mediumSegments_, use != Use::Values && program_.scene().hasMedia(), kMediumSegmentBytes);
    provide(skippedSegments_, use == Use::ReverseShading, kSkippedBytes);
    provide(searches_, hasEdges, kSearchBytes * kSearchesPerSegment);
    provide(edges_, hasEdges, kEdgeBytes / kSegmentsPerEdge);
}

void Tape::prepare(Use use, std::vector<std::function<void()>> others) {
    constexpr std::array kEdgeEntryPoints = {"silhouettes", "creases", "evaluateEdges"};
    if (!record_)
        others.emplace_back([&] { record_ = derivativeKernel(program_, "kernels.record"); });
    for (size_t i = 0; i < edgeKernels_.size() && (use == Use::Forward || use == Use::Reverse); ++i)
        if (!edgeKernels_[i])
            others.emplace_back(
                [&, i] { edgeKernels_[i] = derivativeKernel(program_, "kernels.edges", kEdgeEntryPoints[i]); });
    // Only a compiler at work is interrupted, so a fit whose kernels are cached always has a first step to keep.
    parallelFor<OnCancel::Finish>(others.size(), 1, [&](size_t i) { others[i](); });
}

void Tape::bindTo(Kernel& kernel, const Batch& batch) const {
    kernel.set("batch", batch)
        .bind("tapeStatus", status_)
        .bind("segments", segments_)
        .bind("firstSegments", firstSegments_)
        .bind("mediumSegments", mediumSegments_)
        .bind("skippedSegments", skippedSegments_)
        .bind("materialTracking", materialTracking_)
        .bind("searches", searches_)
        .bind("foundEdges", edges_)
        .bind("values", values_, IfMissing::Ignore);
}

Tape::Status Tape::submit(std::initializer_list<Pass> passes, bool isRisky,
                          const std::function<void(Commands&)>& first) {
    statistics.deviceSeconds += device_.submit([&](Commands& commands) {
        if (first)
            first(commands);
        for (const auto& [kernel, threads] : isRisky ? std::initializer_list<Pass>() : passes)
            kernel->dispatch(commands, threads);
    });
    for (const Pass& pass : isRisky ? passes : std::initializer_list<Pass>())
        statistics.deviceSeconds +=
            PacedDispatch().run(device_, {pass.second, 1, 1}, pass.first->compiled().groupSize,
                                [&](Commands& commands) { pass.first->dispatch(commands, pass.second); });
    return status_.download<Status>().front();
}

bool Tape::playBatch(const Batch& batch, const std::optional<Player>& player, Status& status, bool isFirst) {
    const double paths = static_cast<double>(batch.pixelCount) * batch.sampleCount;
    const auto fits = [&] {
        const double filled =
            std::max({1.0 * status.segmentCount, 1.0 * status.edgeCount * kSegmentsPerEdge,
                      (1.0 * status.silhouetteSearches + status.creaseSearches) / kSearchesPerSegment});
        // A full tape stops the paths, so it does not tell how long they are.
        if (filled > kPlannedFill * segmentCapacity_)
            segmentsPerPath_[batch.use] =
                std::max(segmentsPerPath_[batch.use], (filled > segmentCapacity_ ? 1.25 : 1) * filled / paths);
        if (status.wasCutShort != 0) {
            if (batch.sampleCount == 1)
                throw loopLimitError();
            mostSamples_ = batch.sampleCount / 2;
            return false;
        }
        return filled <= segmentCapacity_;
    };
    bindTo(*record_, batch);
    for (std::optional<Kernel>& kernel : edgeKernels_)
        if (kernel)
            bindTo(*kernel, batch);
    const double secondsBefore = statistics.deviceSeconds;

    const bool isRisky = batch.sampleCount == 1 && (!hasPlayedAll_ || hasOverrun_);
    status = submit({{&*record_, batch.pixelCount}}, isRisky, [&](Commands& commands) {
        commands.fill(status_);
        if (isFirst)
            commands.fill(values_);
        if (isFirst && player)
            commands.fill(*player->results);
    });
    if (status.silhouetteSearches > 0 && fits()) {
        status =
            submit({{&edgeKernels_[kSilhouettes]->set("count", status.silhouetteSearches), status.silhouetteSearches},
                    {&edgeKernels_[kCreases]->set("count", status.creaseSearches), status.creaseSearches}},
                   isRisky);
    }
    if (player && fits()) {
        bindTo(*player->kernel, batch);
        const Pass playing{player->kernel, batch.pixelCount * player->threadsPerPixel};
        if (status.edgeCount > 0)
            status = submit(
                {{&edgeKernels_[kEvaluateEdges]->set("count", status.edgeCount), status.edgeCount}, playing}, isRisky);
        else
            status = submit({playing}, isRisky);
    }
    const double seconds = statistics.deviceSeconds - secondsBefore;
    pathsPerBatch_.record(paths, seconds);
    hasOverrun_ |= seconds > 1.5 * kSubmitSeconds;
    return fits();
}

void Tape::play(const GradientRequest& request, Run run, const std::optional<Player>& player,
                const std::function<void(double)>& progress) {
    const Use use = player ? player->use : Use::Values;
    prepare(use);
    reserve(request, run, use);
    noteTrackedMaterials();
    Batch batch{.view = request.view,
                .maxBounces = program_.scene().render.bounces,
                .edgeWidth = edgeWidth(request.view),
                .cameraBandScale = cameraBandScaleFor(request.samples),
                .terms = use == Use::Values           ? 0
                         : use == Use::ReverseShading ? request.terms & kInteriorTerm
                                                      : request.terms,
                .isOutline = request.isOutline ? 1U : 0U,
                .firstSample = request.samples.first,
                .use = use,
                .hasPhotons = program_.photonRoutes().pairs() > 0 ? 1U : 0U,
                .segmentCapacity = segmentCapacity_,
                .searchCapacity = segmentCapacity_ * kSearchesPerSegment,
                .edgeCapacity = segmentCapacity_ / kSegmentsPerEdge};
    uint64_t badSamples = 0;
    while (batch.firstSample < request.samples.end()) {
        const uint32_t done = batch.firstSample - request.samples.first;
        const bool isFirst = done == 0 && batch.firstResult == 0;
        badSamples = isFirst ? 0 : badSamples;
        // A batch has several samples of the whole run, or one of a part of it.
        const double paths = std::min(pathsPerBatch_.amount(), kPlannedFill * segmentCapacity_ / segmentsPerPath_[use]);
        const uint32_t mostSamples = batch.firstResult == 0 ? std::min(mostSamples_, request.samples.count - done) : 1;
        batch.firstPixel = run.first + batch.firstResult;
        batch.pixelCount = static_cast<uint32_t>(std::clamp<double>(paths, 1, run.count - batch.firstResult));
        batch.sampleCount = static_cast<uint32_t>(std::clamp<double>(paths / run.count, 1, mostSamples));

        Status status;
        if (!playBatch(batch, player, status, isFirst)) {
            // The sums hold a part of that batch.
            restarts += player && (done > 0 || batch.firstResult > 0 || status.wasCutShort != 0) ? 1 : 0;
            batch.firstSample = request.samples.first;
            batch.firstResult = 0;
            continue;
        }
        badSamples += status.badSamples;
        batch.firstResult = (batch.firstResult + batch.pixelCount) % run.count;
        batch.firstSample += batch.firstResult == 0 ? batch.sampleCount : 0;
        hasPlayedAll_ |= batch.firstResult == 0;
        if (progress) {
            const double fraction =
                static_cast<double>(batch.firstSample - request.samples.first) / request.samples.count;
            progress((run.first + fraction * run.count) / static_cast<double>(request.view.pixels()));
        }
    }
    statistics.badSamples += badSamples;
}

} // namespace isograd
