#pragma once

#include "image/image.h"

#include <functional>
#include <string>

namespace isograd {

/// A frame lasts a 16-bit number of hundredths of a second, and browsers slow down those of less than two.
inline constexpr float kLeastGifFps = 0.002F;
inline constexpr float kMostGifFps = 50;

/// The bytes of a GIF that loops. Frames have one size and hold codes from 0 to 1; each is asked for twice. All share
/// one palette and one pattern of dithering, so that what stands still does not flicker. An alpha under 1/2 is clear.
std::string encodeGif(size_t frameCount, float fps, const std::function<Image(size_t)>& frameAt);

} // namespace isograd
