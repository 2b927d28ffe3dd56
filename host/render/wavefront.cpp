#include "render/path_scheduler.h"

#include "isograd/error.h"

#include <bit>
#include <numeric>

namespace isograd {
namespace {

// These mirror slang/kernels/wavefront.slang and engine/dispatch/queues.slang.
constexpr uint32_t kQueues = 16;
constexpr uint32_t kKinds = 32;
constexpr size_t kSlotBytes = 13 * sizeof(glm::uvec4);
constexpr size_t kJobsInSlot = 2;
constexpr size_t kJobBytes = 64;
constexpr uint32_t kRunPixels = 64;

struct Tally {
    uint32_t begun;
    uint32_t parked;
    uint32_t drawn;
    std::array<uint32_t, kQueues + kKinds> listed;
};

struct Slots {
    uint32_t capacity = 0;
    uint32_t queueCount = 0;
    uint32_t kindCount = 0;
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

/// As `kindOf` in engine/dispatch/parked_path.slang numbers them. Sorting paths among few materials costs more than it
/// saves.
uint32_t kindCountOf(const Scene& scene) {
    constexpr uint32_t kLeastSortedMaterials = 4;
    const auto materials = static_cast<uint32_t>(scene.materialTypes.size());
    return materials < kLeastSortedMaterials ? 1 : 1 + 3 * std::min(materials, kKinds / 3);
}

/// Steps of this many runs visit each once, and any few of them are spread evenly.
uint32_t goldenStride(uint32_t runs) {
    auto stride = static_cast<uint32_t>(0.618 * runs);
    while (std::gcd(stride, runs) != 1)
        ++stride;
    return stride;
}

/// The buffers of one round. Each pass reads one side of the paths, the jobs and the lists, and fills the other.
struct Room {
    Slots slots;
    std::array<BufferRange, 2> paths;
    std::array<BufferRange, 2> jobs;
    std::array<BufferRange, 2> lists;
    BufferRange queues;
    BufferRange samples;
};

class Wavefront final : public IPathScheduler {
public:
    Wavefront(const Program& program, const std::vector<Kernel>& kernels, size_t mostBytes);

    Kernel& shadingKernel() override { return shade_; }
    Kernel& summingKernel() override { return gather_; }
    size_t bandPixels() const override { return kMaxBandPixels; }
    void run(const Round& round, const Band& band, RenderStatistics& statistics) override;

private:
    /// As much as a round of so many samples can use, or else as the device can spare.
    Room makeRoom(size_t samples);
    /// Fills `room.samples` with the batch that `shade_` has been given. Returns the seconds on the device.
    double trace(const Room& room, uint32_t samples);

    Device& device_;
    Kernel shade_;
    Kernel march_;
    Kernel gather_;
    Buffer status_;
    /// The first is that of the last submit.
    Buffer tallies_;
    std::shared_ptr<Scratch> scratch_;
    uint32_t queueCount_;
    uint32_t kindCount_;
    size_t mostSlots_ = 0;
    /// Summed over its passes.
    Pacer pathsInSubmit_{1 << 14, kSubmitSeconds / 2};
};

size_t wholeSlots(size_t slots) {
    return std::max(slots / kLeastSlots, size_t{1}) * kLeastSlots;
}

Wavefront::Wavefront(const Program& program, const std::vector<Kernel>& kernels, size_t mostBytes)
    : device_(program.context().device()), shade_(kernels.at(0)), march_(kernels.at(1)), gather_(kernels.at(2)),
      status_(device_, sizeof(Status)), tallies_(device_, (kMostPassesInSubmit + 1) * sizeof(Tally)),
      scratch_(program.context().scratch("the paths")),
      queueCount_(std::clamp(static_cast<uint32_t>(program.scene().shapeTypes.size()), 1U, kQueues)),
      kindCount_(kindCountOf(program.scene())) {
    const size_t sampleBytes = kSamplesForSlot * sizeof(glm::vec4);
    const size_t allBytes = 2 * (kSlotBytes + kindCount_ * sizeof(uint32_t)) +
                            kJobsInSlot * (2 * kJobBytes + queueCount_ * sizeof(uint32_t)) + sampleBytes;
    const size_t fitting = std::min<size_t>(mostBytes / allBytes, device_.info().maxStorageBufferRange / sampleBytes);
    mostSlots_ = wholeSlots(fitting);
    shade_.bind("tallies", tallies_);
    march_.bind("tallies", tallies_);
    gather_.bind("status", status_);
}

Room Wavefront::makeRoom(size_t samples) {
    while (true) {
        const size_t kept = std::min(std::bit_ceil(samples), mostSlots_ * kSamplesForSlot);
        const size_t slots = std::min(kept, mostSlots_);
        const size_t jobs = slots * kJobsInSlot;
        const std::array sizes{slots * kSlotBytes,
                               slots * kSlotBytes,
                               jobs * kJobBytes,
                               jobs * kJobBytes,
                               slots * kindCount_ * sizeof(uint32_t),
                               slots * kindCount_ * sizeof(uint32_t),
                               jobs * queueCount_ * sizeof(uint32_t),
                               kept * sizeof(glm::vec4)};
        try {
            const std::vector<BufferRange> all = scratch_->provide(device_, sizes);
            return {{static_cast<uint32_t>(slots), queueCount_, kindCount_},
                    {all[0], all[1]},
                    {all[2], all[3]},
                    {all[4], all[5]},
                    all[6],
                    all[7]};
        } catch (const SystemError&) {
            // Other programs may hold most of the memory, and fewer slots give the same picture.
            if (slots <= kLeastSlots)
                throw;
            mostSlots_ = wholeSlots(slots / 4);
        }
    }
}

double Wavefront::trace(const Room& room, uint32_t samples) {
    // A binding keeps its memory alive, so only copies are given the room.
    Kernel shade = shade_;
    Kernel march = march_;
    for (Kernel* kernel : {&shade, &march})
        kernel->bind("queues", room.queues).set("slots", room.slots);
    shade.bind("samples", room.samples);
    double sum = 0;
    Tally tally{};
    size_t side = 0;
    while (tally.parked > 0 || tally.begun < samples) {
        const double affordable = pathsInSubmit_.amount();
        const auto width = static_cast<uint32_t>(std::min<double>(affordable, room.slots.capacity));
        const uint32_t paths = std::max(tally.parked, std::min(width, tally.parked + samples - tally.begun));
        const auto passes = static_cast<uint32_t>(std::clamp<double>(affordable / paths, 1, kMostPassesInSubmit));
        shade.set("width", width);
        march.set("effort", effortFor(paths, device_.info()));
        tallies_.fill();
        tallies_.upload(std::span(&tally, 1));
        const double seconds = device_.submit([&](Commands& commands) {
            for (uint32_t pass = 1; pass <= passes; ++pass, side = 1 - side) {
                shade.bind("earlierPaths", room.paths.at(1 - side)).bind("earlierJobs", room.jobs.at(1 - side));
                shade.bind("parkedPaths", room.paths.at(side)).bind("jobs", room.jobs.at(side));
                shade.bind("earlierLists", room.lists.at(1 - side)).bind("lists", room.lists.at(side));
                shade.set("pass", pass).dispatch(commands, paths);
                march.bind("jobs", room.jobs.at(side))
                    .set("pass", pass)
                    .dispatch(commands, std::min(paths, kMostMarchers));
            }
        });
        shade.checkLoops();
        march.checkLoops();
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
    const std::unique_lock lock = scratch_->lock();
    const Room room = makeRoom(size_t{allRuns} * runSamples);
    const auto mostRuns = static_cast<uint32_t>(room.samples.size / sizeof(glm::vec4) / runSamples);
    Kernel gather = gather_;
    gather.bind("samples", room.samples);
    status_.fill();
    for (Batch batch{0, 0, allRuns, goldenStride(allRuns)}; batch.firstRun < allRuns; batch.firstRun += batch.runs) {
        batch.runs = std::min(mostRuns, allRuns - batch.firstRun);
        for (Kernel* kernel : {&shade_, &gather})
            kernel->set("band", band).set("round", round).set("batch", batch);
        statistics.deviceSeconds += trace(room, batch.runs * runSamples);
        statistics.deviceSeconds +=
            device_.submit([&](Commands& commands) { gather.dispatch(commands, batch.runs * kRunPixels); });
    }
    statistics.badSamples += status_.download<Status>().front().badSamples;
}

} // namespace

std::unique_ptr<IPathScheduler> makeWavefront(const Program& program, size_t mostBytes) {
    return std::make_unique<Wavefront>(program, program.leanKernels(kernelsOf(Scheduler::Wavefront), program.needs()),
                                       mostBytes);
}

} // namespace isograd
