#pragma once

#include "image/image.h"

#include <span>
#include <string>

namespace isograd {

/// The first column of strip `index` when `width` columns are shared by `count` strips; `width` for index `count`.
int stripStart(int width, int index, int count);

/// One picture of vertical strips, of which strip k is cut from `images[k]`. The images have one size. No pixel is
/// changed, so this suits files of floats.
Image joinStrips(std::span<const Image> images);

/// Draws a line between the strips, and a label at the top of each.
void labelStrips(Image& image, std::span<const std::string> labels);

} // namespace isograd
