#pragma once

#include "farm/frames.h"

#include <glm/vec2.hpp>

namespace isograd {

/// A GIF or a video. Its frames are first rendered as PNG files into a folder beside it, so that ranks can share them
/// and a render that was stopped can go on.
class Movie {
public:
    static bool isNamedBy(const std::filesystem::path& file);

    /// Throws an InputError if the format cannot hold this animation, or needs an FFmpeg that is not installed.
    Movie(std::filesystem::path file, FrameRange frames, const Scene& scene, bool hasAlpha);

    const std::filesystem::path& file() const { return file_; }
    /// For `numberedPath`.
    std::filesystem::path framePattern() const;
    void makeFolder() const;

    /// Writes the movie, and then removes the frames. A failure leaves them, and an earlier movie.
    void assemble() const;

private:
    void encodeVideo(const std::filesystem::path& target) const;

    std::filesystem::path file_;
    std::filesystem::path folder_;
    FrameRange frames_;
    float fps_;
    glm::uvec2 size_;
    bool hasAlpha_;
};

} // namespace isograd
