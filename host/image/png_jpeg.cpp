// PNG and JPEG through stb_image and stb_image_write, with what those leave out of JPEG: its orientation, and a check
// that it is whole.

#include "image/byte_reader.h"
#include "image/codecs.h"
#include "image/color.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace isograd {
namespace {

constexpr int kUpright = 1; ///< The EXIF orientation of a picture that is stored as it is seen.

/// Decodes either format. stb widens 8-bit codes to 16, so one table of values serves both depths.
ImageFile decodeCodes(std::string_view bytes, Transfer transfer, std::string_view format) {
    int width = 0;
    int height = 0;
    int channels = 0;
    const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> codes(
        stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &width,
                                 &height, &channels, 4),
        stbi_image_free);
    if (!codes)
        throw InputError(fmt::format("the {} file is truncated, damaged or of an unusual kind", format));

    constexpr float kLargestCode = 65535;
    std::vector<float> values(std::size_t{1} << 16);
    for (std::size_t code = 0; code < values.size(); ++code) {
        const float value = static_cast<float>(code) / kLargestCode;
        values[code] = transfer == Transfer::Srgb ? srgbToLinear(value) : value;
    }

    ImageFile file{.image = Image(width, height), .integerCoded = true, .hasAlpha = channels % 2 == 0};
    const stbi_us* code = codes.get();
    for (glm::vec4& pixel : file.image.pixels()) {
        pixel = {values[code[0]], values[code[1]], values[code[2]], static_cast<float>(code[3]) / kLargestCode};
        code += 4;
    }
    return file;
}

/// The orientation, 1 to 8, in the first directory of an EXIF block, which is a small TIFF file.
int exifOrientation(std::string_view tiff) {
    constexpr std::uint32_t kOrientationTag = 0x0112;
    const std::endian order = tiff.starts_with("II") ? std::endian::little : std::endian::big;
    try {
        ByteReader header(tiff);
        header.take(4);
        ByteReader directory(tiff);
        directory.take(header.integer(4, order));
        for (std::uint32_t left = directory.integer(2, order); left > 0; --left) {
            ByteReader entry(directory.take(12));
            if (entry.integer(2, order) != kOrientationTag)
                continue;
            entry.take(6); // The type and the count.
            const auto orientation = static_cast<int>(entry.integer(2, order));
            return orientation >= 1 && orientation <= 8 ? orientation : kUpright;
        }
    } catch (const InputError&) {
        return kUpright; // Editors often mangle this block, and viewers show such pictures all the same.
    }
    return kUpright;
}

/// Walks the segments of a JPEG, checking its size and that it has an end. Returns its orientation.
int inspectJpeg(std::string_view bytes) {
    constexpr int kFirstFrame = 0xC0; // Baseline, then extended and progressive.
    constexpr int kLastFrame = 0xC2;
    constexpr int kScan = 0xDA;
    constexpr int kExif = 0xE1;
    constexpr std::string_view kExifSignature{"Exif\0\0", 6};

    ByteReader reader(bytes.substr(2));
    int orientation = kUpright;
    for (int marker = 0; marker != kScan;) {
        reader.take(reader.rest().find('\xFF'));
        reader.take(reader.rest().find_first_not_of('\xFF'));
        marker = reader.byte();
        ByteReader segment(reader.take(reader.integer(2, std::endian::big) - 2));
        if (marker == kExif && segment.rest().starts_with(kExifSignature))
            orientation = exifOrientation(segment.rest().substr(kExifSignature.size()));
        if (marker >= kFirstFrame && marker <= kLastFrame) {
            segment.take(1); // Bits a sample.
            const std::uint32_t height = segment.integer(2, std::endian::big);
            checkImageSize(segment.integer(2, std::endian::big), height);
        }
    }
    reader.take(reader.rest().find("\xFF\xD9")); // The end marker, which coded data cannot contain.
    return orientation;
}

Image turnedUpright(const Image& stored, int orientation) {
    const bool transposed = orientation >= 5;
    const bool mirrorX = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image upright(transposed ? stored.height() : stored.width(), transposed ? stored.width() : stored.height());
    for (int y = 0; y < stored.height(); ++y)
        for (int x = 0; x < stored.width(); ++x)
            (transposed ? upright.at(y, x) : upright.at(x, y)) =
                stored.at(mirrorX ? stored.width() - 1 - x : x, mirrorY ? stored.height() - 1 - y : y);
    return upright;
}

std::vector<std::uint8_t> toCodes(const Image& image, int channels, Transfer transfer) {
    std::vector<std::uint8_t> codes;
    codes.reserve(image.pixels().size() * static_cast<std::size_t>(channels));
    for (const glm::vec4& pixel : image.pixels()) {
        for (int c = 0; c < channels; ++c) {
            const float clipped = pixel[c] > 0 ? std::min(pixel[c], 1.0F) : 0;
            const float value = transfer == Transfer::Srgb && c < 3 ? linearToSrgb(clipped) : clipped;
            codes.push_back(static_cast<std::uint8_t>(std::lround(255 * value)));
        }
    }
    return codes;
}

void appendTo(void* string, void* data, int size) {
    static_cast<std::string*>(string)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
}

} // namespace

ImageFile decodePng(std::string_view bytes, Transfer transfer) {
    ByteReader reader(bytes);
    reader.take(16); // The signature, and the length and name of the header chunk.
    const std::uint32_t width = reader.integer(4, std::endian::big);
    checkImageSize(width, reader.integer(4, std::endian::big));
    return decodeCodes(bytes, transfer, "PNG");
}

ImageFile decodeJpeg(std::string_view bytes, Transfer transfer) {
    const int orientation = inspectJpeg(bytes);
    ImageFile file = decodeCodes(bytes, transfer, "JPEG");
    if (orientation != kUpright)
        file.image = turnedUpright(file.image, orientation);
    return file;
}

std::string encodePng(const Image& image, const ImageWriteOptions& options) {
    const int channels = options.alpha ? 4 : 3;
    const std::vector<std::uint8_t> codes = toCodes(image, channels, options.transfer);
    std::string bytes;
    if (stbi_write_png_to_func(appendTo, &bytes, image.width(), image.height(), channels, codes.data(), 0) == 0)
        throw SystemError("out of memory while encoding a PNG");
    return bytes;
}

std::string encodeJpeg(const Image& image, const ImageWriteOptions& options) {
    constexpr int kQuality = 95; // Above 90 stb keeps colour at full resolution.
    const std::vector<std::uint8_t> codes = toCodes(image, 3, options.transfer);
    std::string bytes;
    if (stbi_write_jpg_to_func(appendTo, &bytes, image.width(), image.height(), 3, codes.data(), kQuality) == 0)
        throw SystemError("cannot encode a JPEG");
    return bytes;
}

} // namespace isograd
