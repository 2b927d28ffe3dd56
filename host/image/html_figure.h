#pragma once

#include "image/image_file.h"

namespace isograd {

/// A <figure> that holds the picture itself, as a PNG.
std::string htmlFigure(const Image& image, std::string_view caption, Transfer transfer = Transfer::Srgb);

} // namespace isograd
