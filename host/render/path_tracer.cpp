#include "render/path_tracer.h"

#include <utility>

namespace isograd {

/// As in kernels/path.slang.
struct PathTracer::Round {
    uint32_t firstSample;
    uint32_t sampleCount;
    uint32_t maxBounces;
    uint32_t segments;
    uint32_t carries;
    uint32_t showsOnlyPhotons;
    float clamp;
};

namespace {

/// Room for a `Path` of engine/transport/path.slang.
constexpr size_t kPathBytes = 144;

/// Paths under way are kept for one band at a time; this many fit any device's binding.
constexpr size_t kLeastBandPixels = size_t{1} << 19;

/// The recent sums are carried over whenever the sample number reaches a multiple of this.
constexpr uint32_t kCarryPeriod = 1024;

} // namespace

PathTracer::PathTracer(const Program& program, PathLight light)
    : program_(program), device_(program.context().device()), light_(light),
      kernel_(program.leanKernel({.module = "kernels.path"}, program.needs())), status_(device_, sizeof(Status)),
      bandPixels_(std::max<size_t>(device_.info().maxStorageBufferRange / kPathBytes / 2, kLeastBandPixels)) {
    // Without a map, the kernel reads neither of the other two.
    kernel_.bind("status", status_).bind("photonCells", status_).bind("pixelSpread", status_);
}

void PathTracer::restart(const View& view, uint32_t /*totalSamples*/) {
    if (view.size != view_.size) {
        const size_t bandPixels = Band::startingAt(view, 0, bandPixels_).pixels();
        progress_ = Buffer(device_, bandPixels * sizeof(uint32_t), "the paths");
        paths_ = Buffer(device_, bandPixels * kPathBytes, "the paths");
        recentSums_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the picture");
        oldSums_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the picture");
        kernel_.bind("progress", progress_).bind("paths", paths_);
    }
    view_ = view;
    isFirst_ = true;
    isAimed_ = false;
}

void PathTracer::restartWithSameAim() {
    isFirst_ = true;
    if (photons_)
        photons_->forgetMap();
}

uint32_t PathTracer::preparePhotons(uint32_t sample, RenderStatistics& statistics) {
    if (program_.photonRoutes().pairs() == 0) {
        kernel_.set("photonMap", PhotonMap());
        return UINT32_MAX;
    }
    if (!photons_)
        photons_.emplace(program_);
    if (!isAimed_)
        statistics.deviceSeconds += photons_->aim(view_);
    isAimed_ = true;
    statistics.deviceSeconds += photons_->prepare(sample, kernel_);
    return PhotonMapper::runOf(sample).end();
}

void PathTracer::add(SampleRange samples, const Film& film, RenderStatistics& statistics) {
    for (uint32_t first = samples.first; first < samples.end();) {
        const uint32_t end =
            std::min({samples.end(), (first / kCarryPeriod + 1) * kCarryPeriod, preparePhotons(first, statistics)});
        const Round round{first,
                          end - first,
                          program_.scene().render.bounces,
                          0,
                          end % kCarryPeriod == 0 ? 1U : 0U,
                          light_ == PathLight::OnlyPhotons ? 1U : 0U,
                          program_.scene().render.clamp};
        for (Band band; band.end() < view_.size.y;) {
            band = Band::startingAt(view_, band.end(), bandPixels_);
            film.bind(kernel_, band);
            kernel_.set("band", band)
                .bind("recentSums", band.of(recentSums_, sizeof(glm::vec4)))
                .bind("oldSums", band.of(oldSums_, sizeof(glm::vec4)));
            finishRound(round, band, statistics);
        }
        first = end;
    }
}

double PathTracer::advance(const Round& round, const Band& band, bool isStart, PacedDispatch& dispatch) {
    kernel_.set("round", round);
    bool hasBegun = false;
    const auto record = [&](Commands& commands) {
        if (std::exchange(isFirst_, false)) {
            commands.fill(recentSums_);
            commands.fill(oldSums_);
        }
        if (!std::exchange(hasBegun, true)) {
            if (isStart)
                commands.fill(progress_);
            commands.fill(status_);
        }
        kernel_.dispatch(commands, view_.size.x, band.rows);
    };
    if (round.segments > 1)
        return device_.submit(record);
    return dispatch.run(device_, {view_.size.x, band.rows, 1}, kernel_.compiled().groupSize, record);
}

void PathTracer::finishRound(Round round, const Band& band, RenderStatistics& statistics) {
    const auto pixels = static_cast<double>(band.pixels());
    Pace& pace = paces_[band.top];
    // Pixels that have finished cost nothing, so what is learned after the start holds for this round only.
    PacedDispatch dispatch = pace.dispatch;
    for (bool isStart = true;; isStart = false) {
        round.segments = static_cast<uint32_t>(std::clamp(pace.segments.amount() / pixels, 1.0, mostSegments_));
        const double seconds = advance(round, band, isStart, dispatch);
        const Status status = status_.download<Status>().front();
        statistics.deviceSeconds += seconds;
        statistics.badSamples += status.badSamples;

        // Only the first submit of a round is sure to find work for every pixel, and a path has a segment or more.
        if (isStart) {
            const double segments = status.isUnfinished != 0 ? round.segments : round.sampleCount;
            if (status.isUnfinished != 0 || seconds > kSubmitSeconds)
                pace.segments.record(pixels * segments, seconds);
            pace.dispatch = dispatch;
        } else if (seconds > kSubmitSeconds) {
            pace.segments.record(pixels * round.segments, seconds);
        }
        if (status.wasCutShort != 0) {
            if (round.segments == 1)
                throw loopLimitError();
            mostSegments_ = std::max(round.segments / 2, 1U);
        }
        if (status.isUnfinished == 0)
            return;
    }
}

} // namespace isograd
