#pragma once

#include "farm/partial_render.h"

#include <mutex>
#include <thread>

namespace isograd {

/// Writes the samples so far as soon as it is asked to, without waiting for the device or for other ranks. mpirun kills
/// its ranks a second after it has told them to end, and one sample of a large picture can take longer than that.
class EmergencyWriter {
public:
    /// `isWanted` is polled from another thread. `file` is left alone if it has more samples of the scene.
    EmergencyWriter(std::filesystem::path file, std::function<bool()> isWanted);

    void hold(const PartialRender& latest);

private:
    void watch(const std::stop_token& stop);

    std::filesystem::path file_;
    std::function<bool()> isWanted_;
    std::optional<RenderMetadata> old_;
    std::mutex mutex_;
    std::optional<PartialRender> held_;
    std::jthread thread_;
};

} // namespace isograd
