#pragma once

#include "farm/distributed_render.h"
#include "isograd/monitor.h"

namespace isograd {

/// The file beside a picture that keeps its samples until the picture is complete. A short render never touches it, and
/// none replaces it with fewer samples of the same scene.
class Checkpoint {
public:
    Checkpoint(const std::filesystem::path& picture, const Monitor& monitor)
        : picture_(picture), file_(fileFor(picture)), monitor_(monitor) {}

    static std::filesystem::path fileFor(const std::filesystem::path& picture) {
        return picture.string() + ".checkpoint.exr";
    }
    const std::filesystem::path& file() const { return file_; }

    /// Gives the render the samples of the checkpoint or of an earlier EXR of the same picture, whichever has more.
    void resume(DistributedRender& render);
    /// Says so if --resume would have had something to go on from.
    void startAfresh(const DistributedRender& render);

    /// A failure is only a warning, since the render can go on without.
    void save(const DistributedRender& render);

    /// Call it once the picture is written. If this run has used the file, it is removed or brought up to date.
    void settle(const DistributedRender& render);

private:
    bool exists() const;

    std::filesystem::path picture_;
    std::filesystem::path file_;
    const Monitor& monitor_;
    bool isInUse_ = false;
    /// Of this scene, in a file that an earlier run left and this one did not resume from.
    uint32_t earlierSamples_ = 0;
};

} // namespace isograd
