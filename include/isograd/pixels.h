#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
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
    /// One number for each pixel of a render with `render.transparent`, and else none. `values` are multiplied by it.
    std::vector<float> alpha = {};

    /// A picture with the same number everywhere.
    static Pixels filled(int width, int height, float value);

    float& at(int x, int y, int channel) { return values[index(x, y, channel)]; }
    float at(int x, int y, int channel) const { return values[index(x, y, channel)]; }

    std::size_t index(int x, int y, int channel) const {
        return static_cast<std::size_t>(y * width + x) * 3 + static_cast<std::size_t>(channel);
    }
};

/// How radiance is squeezed into the range of a screen, channel by channel.
enum class ToneCurve {
    None,    ///< Clips at 1.
    Filmic,  ///< More contrast, and a soft shoulder.
    Reinhard ///< x / (1 + x)
};

struct ToneMapping {
    float exposure = 0; ///< In stops: each doubles the radiance.
    ToneCurve curve = ToneCurve::None;
};

/// An arbitrary output variable: what the ray through each pixel's centre hits, in place of the light. All are 0 for a
/// miss, and one number fills red, green and blue.
enum class Aov {
    Normal, ///< In the world, of length 1.
    Depth,  ///< The distance along the ray.
    Albedo,
    Object ///< Its place in the scene, counted from 1.
};

/// How a picture's numbers become the colours of an 8-bit file.
struct DisplayOptions {
    ToneMapping tone = {};
    /// Normals become n / 2 + 1 / 2, depth a share of the greatest, and each object a colour.
    std::optional<Aov> aov = {};
    /// The picture is a derivative by this path, and gets a red and blue scale with a legend.
    std::optional<std::string> derivativeBy = {};
    /// The picture is this many strips side by side, each of which gets its label.
    std::vector<std::string> labels = {};
};

/// Reads a PNG, JPEG, TIFF, WebP, EXR, HDR or PFM file, upright and as linear Rec. 709. Alpha is left out.
Pixels readPixels(const std::filesystem::path& file);

/// Writes the format that the extension names. EXR and PFM get the numbers as they are; PNG and JPEG get them as
/// `display` says, by default clipped to [0, 1] and sRGB-encoded. An alpha needs PNG or EXR. A failure leaves an
/// earlier file as it was.
void writePixels(const std::filesystem::path& file, const Pixels& pixels, const DisplayOptions& display = {});

/// The bytes of a PNG file.
std::string encodePng(const Pixels& pixels, const DisplayOptions& display = {});

/// Throws what writing a picture of this size would throw. Call it before long work.
void requirePictureFile(const std::filesystem::path& file, int width = 1, int height = 1);

} // namespace isograd
