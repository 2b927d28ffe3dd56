#include "image/image_file.h"

#include "base/hash.h"
#include "image/codecs.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

/// Room for the largest image as uncompressed floats, with a few more layers.
constexpr std::uintmax_t kMaxFileSize = std::uintmax_t{1} << 30;

bool isPfm(std::string_view bytes) {
    return bytes.starts_with("PF") || bytes.starts_with("Pf");
}

StoredImage decodeImage(std::string_view bytes) {
    if (bytes.empty())
        throw InputError("the file is empty");
    if (bytes.starts_with("\x89PNG"))
        return decodePng(bytes);
    if (bytes.starts_with("\xFF\xD8"))
        return decodeJpeg(bytes);
    if (bytes.starts_with("II*") || bytes.starts_with("II+") || bytes.starts_with({"MM\0", 3}))
        return decodeTiff(bytes);
    if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8)
        return decodeWebp(bytes);
    if (bytes.starts_with("v/1\x01"))
        return decodeExr(bytes);
    if (bytes.starts_with("#?"))
        return decodeHdr(bytes);
    if (isPfm(bytes))
        return {.file = {decodePfm(bytes)}};
    throw InputError("this is not a PNG, JPEG, TIFF, WebP, EXR, HDR or PFM image");
}

/// A PFM has no room for metadata, so that is in a file beside it, with the hash of the bytes that it is about.
std::filesystem::path sidecarOf(const std::filesystem::path& pfm) {
    return pfm.string() + ".isograd";
}

ImageMetadata readSidecar(const std::filesystem::path& pfm, std::string_view bytes) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(sidecarOf(pfm), ignored))
        return {};
    try {
        return nlohmann::json::parse(readFile(sidecarOf(pfm))).at(hashHex(bytes)).get<ImageMetadata>();
    } catch (const nlohmann::json::exception&) {
        return {}; // It is about an earlier picture of this name.
    }
}

} // namespace

ImageFile decodeImageFile(std::string_view bytes, Transfer transfer) {
    return asShown(decodeImage(bytes), transfer);
}

ImageFile readImage(const std::filesystem::path& path, Transfer transfer) {
    std::error_code unknownSize; // readFile explains why.
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknownSize); !unknownSize && size > kMaxFileSize)
        throw InputError(fmt::format("{}: an image file of {} MiB is too large; the limit is {} MiB", path.string(),
                                     size >> 20, kMaxFileSize >> 20));
    const std::string bytes = readFile(path);
    try {
        ImageFile file = decodeImageFile(bytes, transfer);
        if (isPfm(bytes))
            file.metadata = readSidecar(path, bytes);
        return file;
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

void requireAlphaFormat(const std::filesystem::path& path) {
    if (const ImageFormat format = imageFormatFor(path); format != ImageFormat::Png && format != ImageFormat::Exr)
        throw InputError(fmt::format(
            "{}: this format has no alpha, which a transparent picture needs; use .png or .exr", path.string()));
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
    if (options.alpha)
        requireAlphaFormat(path);
    const std::string bytes = encodeImage(image, imageFormatFor(path), options);
    writeFile(path, bytes);
    if (isPfm(bytes) && !options.metadata.empty())
        writeFile(sidecarOf(path), nlohmann::json{{hashHex(bytes), options.metadata}}.dump(2) + "\n");
}

} // namespace isograd
