#include "image/image_file.h"

#include "base/error.h"
#include "base/files.h"
#include "image/codecs.h"

#include <fmt/format.h>

namespace isograd {
namespace {

/// Room for the largest image as uncompressed floats, with a few more layers.
constexpr std::uintmax_t kMaxFileSize = std::uintmax_t{1} << 30;

ImageFile decodeImage(std::string_view bytes, Transfer transfer) {
    if (bytes.empty())
        throw InputError("the file is empty");
    if (bytes.starts_with("\x89PNG"))
        return decodePng(bytes, transfer);
    if (bytes.starts_with("\xFF\xD8"))
        return decodeJpeg(bytes, transfer);
    if (bytes.starts_with("v/1\x01"))
        return decodeExr(bytes);
    if (bytes.starts_with("#?"))
        return {.image = decodeHdr(bytes)};
    if (bytes.starts_with("PF") || bytes.starts_with("Pf"))
        return {.image = decodePfm(bytes)};
    throw InputError("this is not a PNG, JPEG, EXR, HDR or PFM image");
}

} // namespace

ImageFile readImage(const std::filesystem::path& path, Transfer transfer) {
    std::error_code unknownSize; // readFile explains why.
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknownSize); !unknownSize && size > kMaxFileSize)
        throw InputError(fmt::format("{}: an image file of {} MiB is too large; the limit is {} MiB", path.string(),
                                     size >> 20, kMaxFileSize >> 20));
    const std::string bytes = readFile(path);
    try {
        return decodeImage(bytes, transfer);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

ImageFormat imageFormatFor(const std::filesystem::path& path) {
    const std::string extension = lowercaseExtension(path);
    if (extension == ".png")
        return ImageFormat::Png;
    if (extension == ".jpg" || extension == ".jpeg")
        return ImageFormat::Jpeg;
    if (extension == ".exr")
        return ImageFormat::Exr;
    if (extension == ".pfm")
        return ImageFormat::Pfm;
    throw InputError(
        fmt::format("{}: the extension picks the image format; use .png, .jpg, .exr or .pfm", path.string()));
}

std::string encodeImage(const Image& image, ImageFormat format, const ImageWriteOptions& options) {
    checkImageSize(image.width(), image.height());
    switch (format) {
    case ImageFormat::Png:
        return encodePng(image, options);
    case ImageFormat::Jpeg:
        return encodeJpeg(image, options);
    case ImageFormat::Exr:
        return encodeExr(image, options);
    case ImageFormat::Pfm:
        break;
    }
    return encodePfm(image);
}

void writeImage(const std::filesystem::path& path, const Image& image, const ImageWriteOptions& options) {
    writeFile(path, encodeImage(image, imageFormatFor(path), options));
}

} // namespace isograd
