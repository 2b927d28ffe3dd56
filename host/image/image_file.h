#pragma once

#include "image/image.h"

#include <filesystem>
#include <map>
#include <string>

namespace isograd {

enum class ImageFormat { Png, Jpeg, Exr, Pfm };

/// What a file's numbers stand for.
enum class Transfer {
    Srgb,  ///< Colour, in the space that the file names. If it names none, codes are sRGB and floats linear Rec. 709.
    Linear ///< Data such as roughness or a mask, or colour that is already encoded: the numbers are the values.
};

/// Named strings: an EXR's attributes, a PNG's text, a JPEG's comments, or those in a file beside a PFM.
using ImageMetadata = std::map<std::string, std::string>;

/// An image and what its file says about it.
struct ImageFile {
    Image image;               ///< Colours are as stored, whatever the alpha. Floats may be negative or not finite.
    bool integerCoded = false; ///< Not floats, so a value of 1 may stand for anything brighter.
    bool hasAlpha = false;     ///< Otherwise alpha is 1.
    ImageMetadata metadata;
};

/// Reads a PNG, JPEG, TIFF, WebP, EXR, Radiance HDR or PFM file, told apart by content, as the picture that it shows:
/// upright, and in linear Rec. 709. Throws InputError, naming the file, if that is missing, damaged, cut short, too
/// large or ambiguous.
ImageFile readImage(const std::filesystem::path& path, Transfer transfer = Transfer::Srgb);

/// The same from a file's bytes. Its errors name no file.
ImageFile decodeImageFile(std::string_view bytes, Transfer transfer);

struct ImageWriteOptions {
    Transfer transfer = Transfer::Srgb; ///< For PNG and JPEG, which clip to [0, 1] and write NaN as 0.
    bool alpha = false;                 ///< Whether the file gets an alpha channel, as only PNG and EXR can.
    ImageMetadata metadata;
};

/// The format that an output's extension names, in any letter case. Throws InputError if there is none, so call it
/// before long work.
ImageFormat imageFormatFor(const std::filesystem::path& path);

/// Whether the format has 8-bit codes for a screen rather than unchanged floats.
inline bool isDisplayFormat(ImageFormat format) {
    return format == ImageFormat::Png || format == ImageFormat::Jpeg;
}

/// Throws an InputError unless a file of this name can hold an alpha.
void requireAlphaFormat(const std::filesystem::path& path);

/// The bytes of an image file, for example to embed in a page.
std::string encodeImage(const Image& image, ImageFormat format, const ImageWriteOptions& options = {});

/// Writes the format that the extension names. A failure throws and leaves any earlier file as it was.
void writeImage(const std::filesystem::path& path, const Image& image, const ImageWriteOptions& options = {});

} // namespace isograd
