#pragma once

#include "farm/long_render.h"

namespace isograd {

/// The file beside a picture that keeps its samples until the picture is complete. A short render never touches it.
class Checkpoint {
public:
    explicit Checkpoint(const std::filesystem::path& picture)
        : picture_(picture), file_(picture.string() + ".checkpoint.exr") {}

    bool exists() const;

    /// Gives the render the samples of the checkpoint, or else those of an earlier EXR of the same picture.
    void resume(LongRender& render);
    /// Warns if that will replace an earlier run's samples.
    void startAfresh() const;

    /// A failure is only a warning, since the render can go on without.
    void save(const LongRender& render);

    /// Call it once the picture is written. If this run has used the file, it is removed or brought up to date.
    void settle(const LongRender& render);

private:
    std::filesystem::path picture_;
    std::filesystem::path file_;
    bool isInUse_ = false;
};

} // namespace isograd
