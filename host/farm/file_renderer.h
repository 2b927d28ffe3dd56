#pragma once

#include "farm/checkpoint.h"
#include "farm/frames.h"
#include "farm/movie.h"
#include "isograd/render_job.h"

namespace isograd {

/// The work of a RenderJob: which rank renders which frame or samples, and what may replace a file that is there.
class FileRenderer {
public:
    FileRenderer(Context& context, const SceneSource& source, RenderJobOptions options, const Communicator& ranks);

    RenderJobResult run(const Monitor& monitor);

private:
    /// One picture, and the ranks that share its samples.
    struct Task {
        std::filesystem::path path;
        const Communicator& ranks;
        const Monitor& monitor;
    };

    std::filesystem::path pathOf(uint32_t frame) const;
    SampleRange wantedSamples() const;
    void checkSplitting() const;
    void protectInputs() const;

    void renderFrame(uint32_t frame, const Communicator& ranks, const Monitor& monitor);
    /// Whether resuming finds the picture there already. Throws if making it would replace a better one.
    bool isFinished(const Task& task);
    /// Reports the progress of one run, and says whether to go on.
    FrameRenderer::Progress watch(const Task& task) const;
    void renderAtOnce(const Task& task);
    void renderInPasses(const Task& task);
    void runPasses(const Task& task, DistributedRender& render, Checkpoint& checkpoint) const;
    /// Returns false if the picture was stopped too soon to be written.
    bool write(const Task& task, Picture picture, const RenderMetadata& metadata, ImageMetadata attributes = {});
    /// Joins the frames, unless a rank was stopped. Returns whether it did.
    bool finishMovie(const Monitor& monitor) const;
    /// Adds what the other ranks have done.
    RenderJobResult gatherResults() const;

    Context& context_;
    const Communicator& ranks_;
    RenderJobOptions options_;
    FrameRange frames_;
    /// If that is the output, `options_` names its frames.
    std::optional<Movie> movie_;
    std::unique_ptr<FrameRenderer> renderer_;

    std::vector<double> deviceSeconds_;
    std::vector<std::string> written_;
    uint32_t samplesTaken_ = 0;
    uint64_t badSamples_ = 0;
};

} // namespace isograd
