#pragma once

#include "image/image_file.h"

#include <glm/vec2.hpp>

#include <optional>

namespace isograd {

/// CIE xy chromaticities. The defaults are those of Rec. 709 and sRGB.
struct Primaries {
    glm::dvec2 red{0.64, 0.33};
    glm::dvec2 green{0.30, 0.60};
    glm::dvec2 blue{0.15, 0.06};
    glm::dvec2 white{0.3127, 0.3290};
};

/// What a file says that its numbers mean.
struct ColorSpace {
    /// An ICC profile. If there is one, the other two do not count.
    std::string profile;
    Primaries primaries;
    /// Light is a number to this power. Without it, codes follow the sRGB curve and floats are linear.
    std::optional<double> gamma;
};

/// A file's pixels as it holds them, with codes scaled to [0, 1].
struct StoredImage {
    enum class Model {
        Rgb,
        Grey, ///< In all three channels.
        Cmyk  ///< Amounts of ink, with black in place of alpha.
    };

    ImageFile file;
    Model model = Model::Rgb;
    ColorSpace space;
    /// As EXIF and TIFF number them, from 1 for upright to 8.
    int orientation = 1;
};

/// The picture that a file shows. Throws an InputError if its colour space makes no sense.
ImageFile asShown(StoredImage stored, Transfer transfer);

/// The orientation in an EXIF block. A mangled block counts as upright, as it does in viewers.
int exifOrientation(std::string_view exif);

} // namespace isograd
