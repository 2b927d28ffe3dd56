#pragma once

#include "farm/communicator.h"
#include "farm/partial_render.h"
#include "render/frame_renderer.h"

namespace isograd {

/// A path-traced picture, made in passes. In each, the ranks share out the samples that are still missing and
/// render for a while; then the root adds up what they have. So slow and fast devices finish together, and the end of
/// a pass is a checkpoint from which any number of ranks can go on.
///
///     DistributedRender render(renderer, ranks, {0, 4096});
///     while (!render.isDone()) {
///         render.runPass(60, {});
///         writePartialRender("checkpoint.exr", render.result());
///     }
class DistributedRender {
public:
    /// Told about how many samples the picture has. Returning false, on any rank, stops the render after this pass.
    using Progress = std::function<bool(uint32_t samples)>;

    /// The frame must be one that can be split. Throws an InputError if the ranks were given different work.
    DistributedRender(FrameRenderer& renderer, const Communicator& ranks, SampleRange wanted);

    /// Whether a part is of this scene, and has no samples but wanted ones.
    bool canResume(const PartialRender& part) const;
    /// Starts from a file's samples. For the root only, before the first pass. Throws an InputError if it cannot.
    void resume(const std::filesystem::path& file);

    /// Each rank adds at least one sample, if any is left for it.
    void runPass(double seconds, const Progress& progress);

    bool isComplete() const { return wanted_.without(result_.samples).empty(); }
    /// Complete or stopped. After a pass, all ranks agree on it.
    bool isDone() const { return isStopped_ || isComplete(); }

    /// Only the root's has pixels.
    const PartialRender& result() const { return result_; }
    /// Of all ranks, since this began.
    const RenderStatistics& statistics() const { return statistics_; }

private:
    void collect(PartialRender own, const RenderStatistics& statistics, bool wantsToStop);

    FrameRenderer& renderer_;
    const Communicator& ranks_;
    SampleSet wanted_;
    PartialRender result_;
    RenderStatistics statistics_;
    bool isStopped_ = false;
};

} // namespace isograd
