#include "render/path_scheduler.h"

#include <bit>
#include <numeric>

namespace isograd {
namespace {

// These mirror slang/kernels/wavefront.slang and engine/dispatch/queues.slang.
constexpr uint32_t kQueues = 16;
constexpr size_t kSlotBytes = 13 * sizeof(glm::uvec4);
constexpr size_t kJobsInSlot = 2;
constexpr size_t kJobBytes = 64;
constexpr uint32_t kRunPixels = 64;

struct Tally {
    uint32_t begun;
    uint32_t parked;
    uint32_t drawn;
    std::array<uint32_t, kQueues> queued;
};

struct Slots {
    uint32_t capacity = 0;
    uint32_t queueCount = 0;
};

struct Batch {
    uint32_t firstRun;
    uint32_t runs;
    uint32_t allRuns;
    uint32_t stride;
};

struct Effort {
    int32_t stepsInTurn;
    uint32_t turnsForJob;
    uint32_t turnsForThread;
};

constexpr uint32_t kMostPassesInSubmit = 8;

/// A batch ends with passes that have little to do, so it should fill the slots many times.
constexpr size_t kSamplesForSlot = 16;
/// A batch must have room for one run of the longest round.
constexpr size_t kLeastSlots = kRunPixels * kMostRoundSamples / kSamplesForSlot;

/// More than any GPU runs at once. Those that come late find the queues empty.
constexpr uint32_t kMostMarchers = 1 << 18;

/// With fewer paths, the device has threads to spare, and a march that is left for later only delays the end.
constexpr uint32_t kFewPaths = 1 << 17;

Effort effortFor(uint32_t paths, const DeviceInfo& device) {
    // An old lavapipe limits the turns of a thread's loops.
    if (device.isSoftware)
        return {8, 4, 16};
    return {6, paths < kFewPaths ? 40U : 8U, 512};
}

/// Steps of this many runs visit each once, and any few of them are spread evenly.
uint32_t goldenStride(uint32_t runs) {
    auto stride = static_cast<uint32_t>(0.618 * runs);
    while (std::gcd(stride, runs) != 1)
        ++stride;
    return stride;
}

class Wavefront final : public IPathScheduler {
public:
    Wavefront(const Program& program, size_t mostBytes);

    Kernel& shadingKernel() override { return shade_; }
    Kernel& summingKernel() override { return gather_; }
    size_t bandPixels() const override { return kMaxBandPixels; }
    void run(const Round& round, const Band& band, RenderStatistics& statistics) override;

private:
    /// Grows the buffers as far as a round of so many samples can use them.
    void makeRoom(size_t samples);
    /// Fills `samples_` with the batch that the kernels have been given. Returns the seconds on the device.
    double trace(uint32_t samples);

    Device& device_;
    Kernel shade_;
    Kernel march_;
    Kernel gather_;
    Buffer status_;
    /// The first is that of the last submit.
    Buffer tallies_;
    size_t mostSlots_ = 0;
    Slots slots_;
    std::array<Buffer, 2> paths_;
    std::array<Buffer, 2> jobs_;
    Buffer samples_;
    /// Summed over its passes.
    Pacer pathsInSubmit_{1 << 14, kSubmitSeconds / 2};
};

Kernel kernelOf(const Program& program, size_t index) {
    return program.leanKernel(kernelsOf(Scheduler::Wavefront).at(index), program.needs());
}

Wavefront::Wavefront(const Program& program, size_t mostBytes)
    : device_(program.context().device()), shade_(kernelOf(program, 0)), march_(kernelOf(program, 1)),
      gather_(kernelOf(program, 2)), status_(device_, sizeof(Status)),
      tallies_(device_, (kMostPassesInSubmit + 1) * sizeof(Tally)),
      slots_{0, std::clamp(static_cast<uint32_t>(program.scene().shapeTypes.size()), 1U, kQueues)} {
    const size_t sampleBytes = kSamplesForSlot * sizeof(glm::vec4);
    const size_t allBytes =
        2 * kSlotBytes + kJobsInSlot * (2 * kJobBytes + slots_.queueCount * sizeof(uint32_t)) + sampleBytes;
    const size_t fitting = std::min<size_t>(mostBytes / allBytes, device_.info().maxStorageBufferRange / sampleBytes);
    mostSlots_ = std::max(fitting / kLeastSlots, size_t{1}) * kLeastSlots;
    // Without a map, the kernel reads neither of its buffers.
    shade_.bind("photonCells", status_).bind("pixelSpread", status_).bind("tallies", tallies_);
    march_.bind("tallies", tallies_);
    gather_.bind("status", status_);
}

void Wavefront::makeRoom(size_t samples) {
    const size_t room = std::min(std::bit_ceil(samples), mostSlots_ * kSamplesForSlot);
    if (const size_t capacity = std::min(room, mostSlots_); capacity > slots_.capacity) {
        const std::string_view purpose = "the paths of a wavefront (see render.scheduler)";
        for (size_t side = 0; side < 2; ++side) {
            paths_.at(side) = Buffer(device_, capacity * kSlotBytes, purpose);
            jobs_.at(side) = Buffer(device_, capacity * kJobsInSlot * kJobBytes, purpose);
        }
        const Buffer queues(device_, capacity * kJobsInSlot * slots_.queueCount * sizeof(uint32_t), purpose);
        slots_.capacity = static_cast<uint32_t>(capacity);
        for (Kernel* kernel : {&shade_, &march_})
            kernel->bind("queues", queues).set("slots", slots_);
    }
    if (room * sizeof(glm::vec4) > samples_.size()) {
        samples_ = Buffer(device_, room * sizeof(glm::vec4), "the samples");
        for (Kernel* kernel : {&shade_, &gather_})
            kernel->bind("samples", samples_);
    }
}

double Wavefront::trace(uint32_t samples) {
    double sum = 0;
    Tally tally{};
    size_t side = 0;
    while (tally.parked > 0 || tally.begun < samples) {
        const double affordable = pathsInSubmit_.amount();
        const auto width = static_cast<uint32_t>(std::min<double>(affordable, slots_.capacity));
        const uint32_t paths = std::max(tally.parked, std::min(width, tally.parked + samples - tally.begun));
        const auto passes = static_cast<uint32_t>(std::clamp<double>(affordable / paths, 1, kMostPassesInSubmit));
        shade_.set("width", width);
        march_.set("effort", effortFor(paths, device_.info()));
        tallies_.fill();
        tallies_.upload(std::span(&tally, 1));
        const double seconds = device_.submit([&](Commands& commands) {
            for (uint32_t pass = 1; pass <= passes; ++pass, side = 1 - side) {
                shade_.bind("earlierPaths", paths_.at(1 - side)).bind("earlierJobs", jobs_.at(1 - side));
                shade_.bind("parkedPaths", paths_.at(side)).bind("jobs", jobs_.at(side));
                shade_.set("pass", pass).dispatch(commands, paths);
                march_.bind("jobs", jobs_.at(side))
                    .set("pass", pass)
                    .dispatch(commands, std::min(paths, kMostMarchers));
            }
        });
        shade_.checkLoops();
        march_.checkLoops();
        sum += seconds;
        const bool wasFull = tally.begun < samples;
        tally = tallies_.download<Tally>(1, passes * sizeof(Tally)).front();
        // Passes after the last start have less to do, so they tell only that the work is too much.
        if (seconds > kSubmitSeconds / 2 || (wasFull && (passes == 1 || tally.begun < samples)))
            pathsInSubmit_.record(static_cast<double>(paths) * passes, seconds);
    }
    return sum;
}

void Wavefront::run(const Round& round, const Band& band, RenderStatistics& statistics) {
    const auto allRuns = static_cast<uint32_t>((band.pixels() + kRunPixels - 1) / kRunPixels);
    const uint32_t runSamples = kRunPixels * round.sampleCount;
    makeRoom(size_t{allRuns} * runSamples);
    const auto mostRuns = static_cast<uint32_t>(samples_.size() / sizeof(glm::vec4) / runSamples);
    status_.fill();
    for (Batch batch{0, 0, allRuns, goldenStride(allRuns)}; batch.firstRun < allRuns; batch.firstRun += batch.runs) {
        batch.runs = std::min(mostRuns, allRuns - batch.firstRun);
        for (Kernel* kernel : {&shade_, &gather_})
            kernel->set("band", band).set("round", round).set("batch", batch);
        statistics.deviceSeconds += trace(batch.runs * runSamples);
        statistics.deviceSeconds +=
            device_.submit([&](Commands& commands) { gather_.dispatch(commands, batch.runs * kRunPixels); });
    }
    statistics.badSamples += status_.download<Status>().front().badSamples;
}

} // namespace

std::unique_ptr<IPathScheduler> makeWavefront(const Program& program, size_t mostBytes) {
    return std::make_unique<Wavefront>(program, mostBytes);
}

} // namespace isograd
