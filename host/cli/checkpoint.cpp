#include "cli/checkpoint.h"

#include "base/error.h"
#include "cli/common.h"

#include <fmt/core.h>

namespace isograd {
namespace {

bool canResumeFrom(const std::filesystem::path& picture, const LongRender& render) {
    try {
        return imageFormatFor(picture) == ImageFormat::Exr && render.canResume(readPartialRender(picture));
    } catch (const InputError&) {
        return false; // Like any other old output, it is there to be replaced.
    }
}

} // namespace

bool Checkpoint::exists() const {
    std::error_code ignored;
    return std::filesystem::exists(file_, ignored);
}

void Checkpoint::resume(LongRender& render) {
    isInUse_ = true;
    if (!exists() && !canResumeFrom(picture_, render)) {
        printMessage(fmt::format("note: there is no {}, so starting from the beginning", file_.string()));
        return;
    }
    const std::filesystem::path& source = exists() ? file_ : picture_;
    render.resume(source);
    printMessage(
        fmt::format("Resuming from {}, which has {} samples", source.string(), render.result().samples.count()));
}

void Checkpoint::startAfresh() const {
    if (exists())
        printMessage(fmt::format("note: starting afresh; --resume would go on from {}", file_.string()));
}

void Checkpoint::save(const LongRender& render) {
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
