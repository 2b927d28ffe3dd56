#pragma once

#include "farm/long_render.h"

namespace isograd {

/// The file beside a picture that keeps its samples until the picture is complete. A short render never touches it, and
/// none replaces it with fewer samples of the same scene.
class Checkpoint {
public:
    explicit Checkpoint(const std::filesystem::path& picture)
        : picture_(picture), file_(picture.string() + ".checkpoint.exr") {}

    const std::filesystem::path& file() const { return file_; }

    /// Gives the render the samples of the checkpoint or of an earlier EXR of the same picture, whichever has more.
    void resume(LongRender& render);
    /// Says so if --resume would have had something to go on from.
    void startAfresh(const LongRender& render);

    /// A failure is only a warning, since the render can go on without.
    void save(const LongRender& render);

    /// Call it once the picture is written. If this run has used the file, it is removed or brought up to date.
    void settle(const LongRender& render);

private:
    bool exists() const;

    std::filesystem::path picture_;
    std::filesystem::path file_;
    bool isInUse_ = false;
    /// Of this scene, in a file that an earlier run left and this one did not resume from.
    uint32_t earlierSamples_ = 0;
};

} // namespace isograd
