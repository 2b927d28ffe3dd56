#pragma once

#include "scene/scene.h"

#include <filesystem>
#include <string_view>

namespace isograd {

/// Frames of an animation, from `first` up to but not including `end`.
struct FrameRange {
    uint32_t first = 0;
    uint32_t end = 1;
};

/// Reads the value of --frames: "all", a count, or "FIRST-LAST".
FrameRange parseFrames(std::string_view text, const Scene& scene);

/// The output's name with the frame's number in place of a run of '#', or else before the extension.
std::filesystem::path numberedPath(const std::filesystem::path& output, uint32_t frame);

} // namespace isograd
