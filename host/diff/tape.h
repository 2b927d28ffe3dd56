#pragma once

#include "diff/differentiator.h"
#include "gpu/pacer.h"

#include <map>

namespace isograd {

/// Records paths on the device in batches, finds the edges beside them, and has a kernel play each batch. Its memory
/// has a fixed limit: longer paths only make the batches smaller. slang/engine/gradients/tape.slang describes it.
class Tape {
public:
    /// A run of pixels, counted row by row.
    struct Run {
        uint32_t first = 0;
        uint32_t count = 0;
    };

    /// As `TapeUse` in tape.slang.
    enum class Use : uint32_t { Values, Forward, Reverse, ReverseShading };

    /// A kernel that plays the tape, and the buffer in which it adds up a run's results.
    struct Player {
        Kernel* kernel = nullptr;
        const Buffer* results = nullptr;
        Use use = Use::Forward;
        uint32_t threadsPerPixel = 1;
    };

    /// `slots` is that of `slotsOf`, and must outlive the tape.
    Tape(Program& program, std::span<const int32_t> slots);

    /// Compiles the kernels that this use still lacks, side by side with the `others`, which go first.
    void prepare(Use use, std::vector<std::function<void()>> others = {});

    /// Goes through all samples of a run. Without a player, it only adds up `values`.
    void play(const GradientRequest& request, Run run, const std::optional<Player>& player,
              const std::function<void(double)>& progress);

    /// A float4 for each pixel of the last run: the sum of its samples.
    const Buffer& values() const { return values_; }

    /// Over all runs so far.
    RenderStatistics statistics;
    /// How often a run began again after its player had run. What a player adds up outside its `results` is then
    /// spoilt.
    int restarts = 0;

private:
    struct Batch;
    struct Status;

    float edgeWidth(const View& view);
    void reserve(const GradientRequest& request, Run run, Use use);
    void noteTrackedMaterials();
    /// Returns false if the batch was too large, after learning from that.
    bool playBatch(const Batch& batch, const std::optional<Player>& player, Status& status, bool isFirst);
    /// So many threads of a kernel.
    using Pass = std::pair<const Kernel*, uint32_t>;
    /// One submit, unless `isRisky` has each pass start with a sample of its threads. Returns the tape's status.
    Status submit(std::initializer_list<Pass> passes, bool isRisky, const std::function<void(Commands&)>& first = {});
    void bindTo(Kernel& kernel, const Batch& batch) const;

    Program& program_;
    Device& device_;
    std::span<const int32_t> slots_;
    std::optional<Kernel> record_;
    std::array<std::optional<Kernel>, 3> edgeKernels_;
    Buffer status_;
    Buffer values_;
    Buffer firstSegments_;
    Buffer segments_;
    Buffer mediumSegments_;
    Buffer skippedSegments_;
    Buffer materialTracking_;
    std::vector<uint32_t> trackingOnDevice_;
    Buffer searches_;
    Buffer edges_;
    uint32_t segmentCapacity_ = 0;

    float margin_ = 0;
    Pacer pathsPerBatch_{1 << 10, kSubmitSeconds};
    /// A batch over part of a picture may meet a horizon after a cheap sky. That is ruled out once a whole picture has
    /// been played and no batch has taken too long.
    bool hasPlayedAll_ = false;
    bool hasOverrun_ = false;
    /// The most of the tape that a batch has needed for each path, in segments, by its use.
    std::map<Use, double> segmentsPerPath_{
        {Use::Values, 1e-3}, {Use::Forward, 2}, {Use::Reverse, 2}, {Use::ReverseShading, 0.5}};
    /// For one pixel in one batch. It falls when the driver cuts loops short.
    uint32_t mostSamples_;
};

} // namespace isograd
