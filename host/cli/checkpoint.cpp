#include "cli/checkpoint.h"

#include "base/error.h"
#include "cli/common.h"
#include "farm/stamp.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// 0 if the render cannot resume from it.
uint32_t samplesToResume(const std::filesystem::path& file, const LongRender& render) {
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

void Checkpoint::resume(LongRender& render) {
    isInUse_ = true;
    const uint32_t inPicture = samplesToResume(picture_, render);
    if (!exists() && inPicture == 0) {
        printMessage(fmt::format("note: there is no {}, so starting from the beginning", file_.string()));
        return;
    }
    // A checkpoint that does not suit is chosen, for its error.
    const uint32_t inCheckpoint = samplesToResume(file_, render);
    const std::filesystem::path& source =
        exists() && (inCheckpoint == 0 || inCheckpoint >= inPicture) ? file_ : picture_;
    render.resume(source);
    printMessage(
        fmt::format("Resuming from {}, which has {} samples", source.string(), render.result().samples.count()));
}

void Checkpoint::startAfresh(const LongRender& render) {
    if (const auto old = Stamp::read(file_); old && old->scene == render.result().sceneHash) {
        earlierSamples_ = old->samples.count();
        printMessage(fmt::format("note: starting afresh; --resume would go on from {}", file_.string()));
    }
}

void Checkpoint::save(const LongRender& render) {
    if (render.result().samples.count() < earlierSamples_)
        return;
    isInUse_ = true;
    try {
        writePartialRender(file_, render.result());
    } catch (const std::runtime_error& error) {
        printMessage(fmt::format("warning: no checkpoint was saved: {}", error.what()));
    }
}

void Checkpoint::settle(const LongRender& render) {
    if (!isInUse_)
        return;
    if (std::error_code ignored; render.isComplete())
        std::filesystem::remove(file_, ignored);
    else
        save(render);
}

} // namespace isograd
