#pragma once

#include "farm/partial_render.h"
#include "farm/team.h"
#include "render/shot.h"

namespace isograd {

/// A path-traced picture, made in legs. In each, the team's ranks share out the samples that are still missing and
/// render for a while; then the leader adds up what they have. So slow and fast devices finish together, and the end of
/// a leg is a checkpoint from which any number of ranks can go on.
///
///     LongRender render(shot, team, {0, 4096});
///     while (!render.isDone()) {
///         render.runLeg(60, {});
///         writePartialRender("checkpoint.exr", render.result());
///     }
class LongRender {
public:
    /// Told about how many samples the picture has. Returning false, on any rank, stops the render after this leg.
    using Progress = std::function<bool(uint32_t samples)>;

    /// The shot must be one that can be split. Throws an InputError if the ranks were given different work.
    LongRender(Shot& shot, const Team& team, SampleRange wanted);

    /// Whether a part is of this scene, and has no samples but wanted ones.
    bool canResume(const PartialRender& part) const;
    /// Starts from a file's samples. For the leader only, before the first leg. Throws an InputError if it cannot.
    void resume(const std::filesystem::path& file);

    /// Each rank adds at least one sample, if any is left for it.
    void runLeg(double seconds, const Progress& progress);

    bool isComplete() const { return wanted_.without(result_.samples).empty(); }
    /// Complete or stopped. After a leg, all ranks agree on it.
    bool isDone() const { return isStopped_ || isComplete(); }

    /// Only the leader's has pixels.
    const PartialRender& result() const { return result_; }
    /// Of all ranks, since this began.
    const RenderStatistics& statistics() const { return statistics_; }

private:
    void collect(PartialRender own, const RenderStatistics& statistics, bool wantsToStop);

    Shot& shot_;
    const Team& team_;
    SampleSet wanted_;
    PartialRender result_;
    RenderStatistics statistics_;
    bool isStopped_ = false;
};

} // namespace isograd
