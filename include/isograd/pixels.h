#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace isograd {

/// A picture in linear Rec. 709, or anything else with three numbers for each pixel.
///
///     isograd::Pixels picture = isograd::readPixels("photo.jpg");
///     picture.at(0, 0, 1) = 0.5F; // The green of the top left pixel.
///     isograd::writePixels("photo.exr", picture);
struct Pixels {
    int width = 0;
    int height = 0;
    /// Red, green and blue of each pixel, row after row from the top: width * height * 3 numbers.
    std::vector<float> values = {};

    /// A picture with the same number everywhere.
    static Pixels filled(int width, int height, float value);

    float& at(int x, int y, int channel) { return values[index(x, y, channel)]; }
    float at(int x, int y, int channel) const { return values[index(x, y, channel)]; }

    std::size_t index(int x, int y, int channel) const {
        return static_cast<std::size_t>(y * width + x) * 3 + static_cast<std::size_t>(channel);
    }
};

/// Reads a PNG, JPEG, TIFF, WebP, EXR, HDR or PFM file, upright and as linear Rec. 709. Alpha is left out.
Pixels readPixels(const std::filesystem::path& file);

/// Writes the format that the extension names. EXR and PFM get the numbers as they are; PNG and JPEG get them clipped
/// to [0, 1] and sRGB-encoded. A failure leaves an earlier file as it was.
void writePixels(const std::filesystem::path& file, const Pixels& pixels);

} // namespace isograd
