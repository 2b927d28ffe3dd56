#include "render/path_scheduler.h"

#include <map>

namespace isograd {
namespace {

/// Room for a `Path` of engine/transport/path.slang.
constexpr size_t kPathBytes = 144;

/// Paths under way are kept for one band at a time; this many fit any device's binding.
constexpr size_t kLeastBandPixels = size_t{1} << 19;

class Megakernel final : public IPathScheduler {
public:
    explicit Megakernel(const Program& program)
        : device_(program.context().device()),
          kernel_(program.leanKernel(kernelsOf(Scheduler::Megakernel).front(), program.needs())),
          status_(device_, sizeof(Status)) {
        kernel_.bind("status", status_);
    }

    Kernel& shadingKernel() override { return kernel_; }
    Kernel& summingKernel() override { return kernel_; }

    size_t bandPixels() const override {
        return std::max<size_t>(device_.info().maxStorageBufferRange / kPathBytes / 2, kLeastBandPixels);
    }

    void run(const Round& round, const Band& band, RenderStatistics& statistics) override;

private:
    /// What fits a submit, for one band.
    struct Pace {
        /// Over all its pixels.
        Pacer segments{1, kSubmitSeconds};
        /// For when one segment of each pixel may be too much already.
        PacedDispatch dispatch;
    };

    /// Takes every pixel of the band on by so many segments. Returns the seconds on the device.
    double advance(uint32_t segments, const Band& band, PacedDispatch& dispatch);

    Device& device_;
    Kernel kernel_;
    Buffer status_;
    Buffer progress_;
    Buffer paths_;

    /// By each band's top row.
    std::map<uint32_t, Pace> paces_;
    /// For one pixel. It falls when the driver cuts loops short.
    double mostSegments_ = 1 << 16;
};

double Megakernel::advance(uint32_t segments, const Band& band, PacedDispatch& dispatch) {
    kernel_.set("segments", segments);
    status_.fill();
    const auto record = [&](Commands& commands) { kernel_.dispatch(commands, band.view.size.x, band.rows); };
    if (segments > 1)
        return device_.submit(record);
    return dispatch.run(device_, {band.view.size.x, band.rows, 1}, kernel_.compiled().groupSize, record);
}

void Megakernel::run(const Round& round, const Band& band, RenderStatistics& statistics) {
    // The first band is the largest.
    if (band.top == 0 && progress_.size() != band.pixels() * sizeof(uint32_t)) {
        progress_ = Buffer(device_, band.pixels() * sizeof(uint32_t), "the paths");
        paths_ = Buffer(device_, band.pixels() * kPathBytes, "the paths");
        kernel_.bind("progress", progress_).bind("paths", paths_);
    }
    progress_.fill();
    kernel_.set("band", band).set("round", round);
    const auto pixels = static_cast<double>(band.pixels());
    Pace& pace = paces_[band.top];
    // Pixels that have finished cost nothing, so what is learned after the start holds for this round only.
    PacedDispatch dispatch = pace.dispatch;
    for (bool isStart = true;; isStart = false) {
        const auto segments = static_cast<uint32_t>(std::clamp(pace.segments.amount() / pixels, 1.0, mostSegments_));
        const double seconds = advance(segments, band, dispatch);
        const Status status = status_.download<Status>().front();
        statistics.deviceSeconds += seconds;
        statistics.badSamples += status.badSamples;

        // Only the first submit of a round is sure to find work for every pixel, and a path has a segment or more.
        if (isStart) {
            const double done = status.isUnfinished != 0 ? segments : round.sampleCount;
            if (status.isUnfinished != 0 || seconds > kSubmitSeconds)
                pace.segments.record(pixels * done, seconds);
            pace.dispatch = dispatch;
        } else if (seconds > kSubmitSeconds) {
            pace.segments.record(pixels * segments, seconds);
        }
        if (status.wasCutShort != 0) {
            if (segments == 1)
                throw loopLimitError();
            mostSegments_ = std::max(segments / 2, 1U);
        }
        if (status.isUnfinished == 0)
            return;
    }
}

} // namespace

std::unique_ptr<IPathScheduler> makeMegakernel(const Program& program) {
    return std::make_unique<Megakernel>(program);
}

} // namespace isograd
