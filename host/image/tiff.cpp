// Reads TIFF through libtiff. Its own RGBA interface keeps only 8 bits, so the samples are unpacked here.

#include "image/codecs.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/vec3.hpp>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace isograd {
namespace {

using Model = StoredImage::Model;

[[noreturn]] void failAsDamaged() {
    throw InputError("the TIFF file is truncated or damaged");
}

[[noreturn]] void failAsUnusual(std::string_view what) {
    throw InputError(fmt::format("the TIFF file has {}; save it as RGB, with 8 or 16 bits or floats", what));
}

/// Lets libtiff read bytes that are in memory.
struct Source {
    static tmsize_t read(thandle_t handle, void* destination, tmsize_t count) {
        auto& [bytes, position] = *static_cast<Source*>(handle);
        const std::size_t copied = bytes.copy(static_cast<char*>(destination), static_cast<std::size_t>(count),
                                              std::min<std::size_t>(position, bytes.size()));
        position += copied;
        return static_cast<tmsize_t>(copied);
    }
    static toff_t seek(thandle_t handle, toff_t offset, int origin) {
        auto& [bytes, position] = *static_cast<Source*>(handle);
        return position = offset + (origin == SEEK_SET ? 0 : origin == SEEK_CUR ? position : bytes.size());
    }
    static toff_t size(thandle_t handle) { return static_cast<Source*>(handle)->bytes.size(); }

    std::string_view bytes;
    toff_t position = 0;
};

std::unique_ptr<TIFF, decltype(&TIFFClose)> open(Source& source) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const auto staySilent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), staySilent, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), staySilent, nullptr);
    TIFF* tiff = TIFFClientOpenExt(
        "TIFF", "rm", &source, Source::read, Source::read, Source::seek, [](thandle_t) { return 0; }, Source::size,
        nullptr, nullptr, options.get());
    if (tiff == nullptr)
        failAsDamaged();
    return {tiff, TIFFClose};
}

template <typename T = std::uint16_t>
T field(TIFF* tiff, std::uint32_t tag) {
    T value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/// Thumbnails and mip levels are marked as such, and are no pages.
void requireOnePage(TIFF* tiff) {
    while (TIFFReadDirectory(tiff) != 0) {
        if ((field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0 &&
            field<const char*>(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT) == nullptr)
            throw InputError("the TIFF file has several pages; save the one that you want as a file of its own");
    }
    if (TIFFSetDirectory(tiff, 0) == 0)
        failAsDamaged();
}

/// How one number is stored.
struct SampleFormat {
    explicit SampleFormat(TIFF* tiff)
        : bits(field(tiff, TIFFTAG_BITSPERSAMPLE)), isFloat(field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
        const bool isCode = field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT && bits <= 16;
        if (!std::has_single_bit(bits) || !(isCode || (isFloat && bits >= 16 && bits <= 64)))
            failAsUnusual(fmt::format("signed or unusual numbers of {} bits", bits));
    }

    template <typename T>
    static T load(const std::uint8_t* row, std::size_t index) {
        T value;
        std::memcpy(&value, row + index * sizeof(T), sizeof(T));
        return value;
    }

    std::uint32_t largestCode() const { return (1U << bits) - 1; }

    float at(const std::uint8_t* row, std::size_t index) const {
        if (isFloat && bits == 16)
            return glm::unpackHalf1x16(load<std::uint16_t>(row, index));
        if (isFloat)
            return bits == 32 ? load<float>(row, index) : static_cast<float>(load<double>(row, index));
        const std::size_t bit = index * bits;
        const std::uint32_t code =
            bits == 16 ? load<std::uint16_t>(row, index) : row[bit / 8] >> (8 - bits - bit % 8) & largestCode();
        return static_cast<float>(code) / static_cast<float>(largestCode());
    }

    std::uint32_t bits;
    bool isFloat;
};

/// Reads each pixel's first `count` samples into its first channels. A strip is a tile as wide as the picture.
void readSamples(TIFF* tiff, const SampleFormat& format, int count, Image& image) {
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const bool isPlanar = field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::size_t stride = isPlanar ? 1 : field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const glm::uvec2 size(image.width(), image.height());
    const glm::uvec2 tile =
        isTiled
            ? glm::uvec2(field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH), field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH))
            : glm::uvec2(size.x, std::min(field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), size.y));
    checkImageSize(tile.x, tile.y);
    const std::size_t rowSize = (tile.x * stride * format.bits + 7) / 8;
    if (rowSize * tile.y > kMaxImagePixels * sizeof(glm::dvec4))
        failAsUnusual("too many channels");
    std::vector<std::uint8_t> block(rowSize * tile.y);

    const auto readTile = [&](glm::uvec2 corner, int plane) {
        const glm::uvec2 extent = glm::min(tile, size - corner);
        const auto sample = static_cast<std::uint16_t>(plane);
        const auto wanted = static_cast<tmsize_t>(rowSize * (isTiled ? tile.y : extent.y));
        if ((isTiled
                 ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, corner.x, corner.y, 0, sample), block.data(), wanted)
                 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, corner.y, sample), block.data(), wanted)) !=
            wanted)
            failAsDamaged();
        for (std::uint32_t y = 0; y < extent.y; ++y)
            for (std::uint32_t x = 0; x < extent.x; ++x)
                for (int c = 0; c < (isPlanar ? 1 : count); ++c)
                    image.at(static_cast<int>(corner.x + x), static_cast<int>(corner.y + y))[plane + c] =
                        format.at(&block[y * rowSize], x * stride + c);
    };
    for (int plane = 0; plane < (isPlanar ? count : 1); ++plane)
        for (std::uint32_t top = 0; top < size.y; top += tile.y)
            for (std::uint32_t left = 0; left < size.x; left += tile.x)
                readTile({left, top}, plane);
}

/// Turns a single sample, which has its alpha beside it, into a colour.
void spreadSingleSample(TIFF* tiff, const SampleFormat& format, ImageFile& file) {
    const std::uint16_t kind = field(tiff, TIFFTAG_PHOTOMETRIC);
    std::uint16_t* red = nullptr;
    std::uint16_t* green = nullptr;
    std::uint16_t* blue = nullptr;
    if (kind == PHOTOMETRIC_PALETTE &&
        (format.isFloat || TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0))
        failAsDamaged();
    for (glm::vec4& pixel : file.image.pixels()) {
        glm::vec3 color(kind == PHOTOMETRIC_MINISWHITE ? 1 - pixel.r : pixel.r);
        if (kind == PHOTOMETRIC_PALETTE) {
            const long index = std::lrint(pixel.r * static_cast<float>(format.largestCode()));
            // Writers widen a palette's 8-bit colours by 256 or by 257, and the high byte is right for both.
            color = glm::vec3(red[index] >> 8, green[index] >> 8, blue[index] >> 8) / 255.0F;
        }
        pixel = {color, file.hasAlpha ? pixel.g : 1};
    }
}

/// How many samples give a pixel's colour.
int colorSamples(TIFF* tiff) {
    const std::uint16_t kind = field(tiff, TIFFTAG_PHOTOMETRIC);
    if (kind == PHOTOMETRIC_YCBCR && field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return 3;
    }
    if (kind == PHOTOMETRIC_MINISBLACK || kind == PHOTOMETRIC_MINISWHITE || kind == PHOTOMETRIC_PALETTE)
        return 1;
    if (kind != PHOTOMETRIC_RGB && kind != PHOTOMETRIC_SEPARATED)
        failAsUnusual("colours of an unusual kind, such as Lab or a camera's raw data");
    return kind == PHOTOMETRIC_RGB ? 3 : 4;
}

} // namespace

StoredImage decodeTiff(std::string_view bytes) {
    Source source{bytes};
    const auto owner = open(source);
    TIFF* tiff = owner.get();
    requireOnePage(tiff);
    const auto width = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
    const auto height = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
    checkImageSize(width, height);
    const SampleFormat format(tiff);
    const int colors = colorSamples(tiff);

    std::uint16_t extraCount = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extraCount, &extras);
    const bool hasAlpha = extraCount > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    if (field(tiff, TIFFTAG_SAMPLESPERPIXEL) < colors + (hasAlpha ? 1 : 0))
        failAsDamaged();
    if (colors == 4 && (hasAlpha || format.isFloat))
        failAsUnusual("inks with transparency or as floats");

    StoredImage stored{.file = {Image(static_cast<int>(width), static_cast<int>(height)), !format.isFloat, hasAlpha},
                       .orientation = field(tiff, TIFFTAG_ORIENTATION)};
    readSamples(tiff, format, colors + (hasAlpha ? 1 : 0), stored.file.image);
    if (colors == 1)
        spreadSingleSample(tiff, format, stored.file);
    if (colors != 3)
        stored.model = colors == 4 ? Model::Cmyk : Model::Grey;
    // Codes were multiplied by alpha after their curve, which can be undone only before it.
    if (hasAlpha && extras[0] == EXTRASAMPLE_ASSOCALPHA && !format.isFloat)
        for (glm::vec4& pixel : stored.file.image.pixels())
            pixel = {glm::min(glm::vec3(pixel) / std::max(pixel.a, 1e-9F), 1.0F), pixel.a};

    const char* profile = nullptr;
    if (std::uint32_t size = 0; TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) != 0)
        stored.space.profile.assign(profile, size);
    return stored;
}

} // namespace isograd
