#pragma once

#include "image/image.h"

#include <filesystem>
#include <map>
#include <string>

namespace isograd {

enum class ImageFormat { Png, Jpeg, Exr, Pfm };

/// What the 8- or 16-bit codes of a PNG or JPEG stand for. Files of floats always hold the values themselves.
enum class Transfer {
    Srgb,  ///< Colour: the codes follow the sRGB curve.
    Linear ///< Data such as roughness or normals, or colour that is already encoded: the codes are the values.
};

/// Named strings in an EXR's header.
using ImageMetadata = std::map<std::string, std::string>;

/// An image and what its file says about it.
struct ImageFile {
    Image image;               ///< Colours are as stored, whatever the alpha. Floats may be negative or not finite.
    bool integerCoded = false; ///< PNG or JPEG, where a value of 1 may stand for anything brighter.
    bool hasAlpha = false;     ///< Otherwise alpha is 1.
    ImageMetadata metadata;
};

/// Reads a PNG, JPEG, EXR, Radiance HDR or PFM file, told apart by content. A JPEG is turned as its EXIF tag says.
/// Of an EXR it takes the data window of the main colour layer. Throws InputError, naming the file, if that is missing,
/// damaged, cut short or too large.
ImageFile readImage(const std::filesystem::path& path, Transfer transfer = Transfer::Srgb);

struct ImageWriteOptions {
    Transfer transfer = Transfer::Srgb; ///< For PNG and JPEG, which clip to [0, 1] and write NaN as 0.
    bool alpha = false;                 ///< Whether PNG and EXR get an alpha channel.
    ImageMetadata metadata;             ///< Kept by EXR only.
};

/// The format that an output's extension names, in any letter case. Throws InputError if there is none, so call it
/// before long work.
ImageFormat imageFormatFor(const std::filesystem::path& path);

/// Whether the format has 8-bit codes for a screen rather than unchanged floats.
inline bool isDisplayFormat(ImageFormat format) {
    return format == ImageFormat::Png || format == ImageFormat::Jpeg;
}

/// The bytes of an image file, for example to embed in a page.
std::string encodeImage(const Image& image, ImageFormat format, const ImageWriteOptions& options = {});

/// Writes the format that the extension names. A failure throws and leaves any earlier file as it was.
void writeImage(const std::filesystem::path& path, const Image& image, const ImageWriteOptions& options = {});

} // namespace isograd
