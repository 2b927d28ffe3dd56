#include "isograd/render_job.h"

#include "api/boundary.h"
#include "farm/file_renderer.h"
#include "platform/files.h"

namespace isograd {

Ranks::Ranks() : communicator_(std::make_shared<Communicator>()) {}

Ranks Ranks::ofLauncher() {
    Ranks ranks;
    ranks.communicator_ = guarded([] { return std::make_shared<Communicator>(Communicator::ofLauncher()); });
    return ranks;
}

int Ranks::rank() const {
    return static_cast<int>(communicator_->rank());
}

int Ranks::size() const {
    return static_cast<int>(communicator_->size());
}

std::string Ranks::chooseDevice() const {
    return guarded([&] { return communicator_->chooseDevice(); });
}

struct RenderJob::State {
    State(std::shared_ptr<Context> engine, std::shared_ptr<const Communicator> all, const SceneSource& source,
          const RenderJobOptions& options)
        : context(std::move(engine)), ranks(std::move(all)), renderer(*context, source, options, *ranks) {}

    std::shared_ptr<Context> context;
    std::shared_ptr<const Communicator> ranks;
    FileRenderer renderer;
};

RenderJob::RenderJob(const Engine& engine, const SceneSource& source, const RenderJobOptions& options,
                     const Ranks& ranks, const Monitor& monitor)
    : state_(guarded(monitor, [&] {
          return std::make_unique<State>(EngineAccess::context(engine), ranks.communicator_, source, options);
      })) {}

RenderJob::RenderJob(RenderJob&&) noexcept = default;
RenderJob& RenderJob::operator=(RenderJob&&) noexcept = default;
RenderJob::~RenderJob() = default;

RenderJobResult RenderJob::run(const Monitor& monitor) {
    return guarded([&] { return state_->renderer.run(monitor); });
}

MergeResult mergeRenders(const std::vector<std::filesystem::path>& parts, const std::filesystem::path& output) {
    return guarded([&] {
        if (parts.empty())
            throw InputError("there are no parts to merge");
        requirePictureFile(output);
        requireNotAnInput(output, parts);
        const PartialRender whole = mergePartialRenders(parts);
        requireNotOutdone(whole.stamp(output), RenderMetadata::read(output), output);
        writePartialRender(output, whole);
        return MergeResult{.size = {whole.pixels.width(), whole.pixels.height()},
                           .samples = whole.samples.count(),
                           .ranges = whole.samples.text(),
                           .missing = SampleSet({0, whole.samples.span().end()}).without(whole.samples).text(),
                           .sceneHash = whole.sceneHash};
    });
}

} // namespace isograd
