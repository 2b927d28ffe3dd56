#include "farm/checkpoint.h"

#include "farm/render_metadata.h"
#include "isograd/error.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// 0 if the render cannot resume from it.
uint32_t samplesToResume(const std::filesystem::path& file, const DistributedRender& render) {
    try {
        if (imageFormatFor(file) != ImageFormat::Exr)
            return 0;
        const PartialRender part = readPartialRender(file);
        return render.canResume(part) ? part.samples.count() : 0;
    } catch (const InputError&) {
        return 0;
    }
}

} // namespace

bool Checkpoint::exists() const {
    std::error_code ignored;
    return std::filesystem::exists(file_, ignored);
}

void Checkpoint::resume(DistributedRender& render) {
    isInUse_ = true;
    const uint32_t inPicture = samplesToResume(picture_, render);
    if (!exists() && inPicture == 0) {
        monitor_.say(Message::Level::Note,
                     fmt::format("there is no {}, so starting from the beginning", file_.string()));
        return;
    }
    // A checkpoint that does not suit is chosen, for its error.
    const uint32_t inCheckpoint = samplesToResume(file_, render);
    const std::filesystem::path& source =
        exists() && (inCheckpoint == 0 || inCheckpoint >= inPicture) ? file_ : picture_;
    render.resume(source);
    monitor_.say(Message::Level::Info, fmt::format("Resuming from {}, which has {} samples", source.string(),
                                                   render.result().samples.count()));
}

void Checkpoint::startAfresh(const DistributedRender& render) {
    if (const auto old = RenderMetadata::read(file_); old && old->scene == render.result().sceneHash) {
        earlierSamples_ = old->samples.count();
        monitor_.say(Message::Level::Note,
                     fmt::format("starting afresh; --resume would go on from {}", file_.string()));
    }
}

void Checkpoint::save(const DistributedRender& render) {
    if (render.result().samples.count() < earlierSamples_)
        return;
    isInUse_ = true;
    try {
        writePartialRender(file_, render.result());
    } catch (const std::runtime_error& error) {
        monitor_.say(Message::Level::Warning, fmt::format("no checkpoint was saved: {}", error.what()));
    }
}

void Checkpoint::settle(const DistributedRender& render) {
    if (!isInUse_)
        return;
    if (std::error_code ignored; render.isComplete())
        std::filesystem::remove(file_, ignored);
    else
        save(render);
}

} // namespace isograd
