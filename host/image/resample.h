#pragma once

#include "image/image.h"

namespace isograd {

/// How a picture's colour runs between its pixels.
enum class Reconstruction {
    Nearest,    ///< A pixel is a square of one colour.
    BilinearSky ///< Linear between the pixels' centres. The left and right edges meet; the top and bottom rows go on.
};

/// The picture at another size. Each new pixel is the exact mean over its square, so the whole mean stays the same.
Image resample(const Image& image, int width, int height, Reconstruction reconstruction = Reconstruction::Nearest);

} // namespace isograd
