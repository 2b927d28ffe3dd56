// PNG and JPEG through stb_image_write, with the named strings that it leaves out.

#include "image/codecs.h"
#include "image/color.h"
#include "isograd/error.h"

#include <stb_image_write.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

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

std::string bigEndian(std::size_t number, int size) {
    std::string bytes;
    for (int i = size - 1; i >= 0; --i)
        bytes += static_cast<char>(number >> 8 * i);
    return bytes;
}

std::string pngChunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return bigEndian(data.size(), 4) + body +
           bigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

std::string jpegComment(const std::string& text) {
    if (text.size() + 2 > UINT16_MAX)
        throw InputError("a JPEG's comment holds at most 65533 bytes");
    return "\xFF\xFE" + bigEndian(text.size() + 2, 2) + text;
}

} // namespace

std::string encodePng(const Image& image, const ImageWriteOptions& options) {
    const int channels = options.alpha ? 4 : 3;
    const std::vector<std::uint8_t> codes = toCodes(image, channels, options.transfer);
    std::string bytes;
    if (stbi_write_png_to_func(appendTo, &bytes, image.width(), image.height(), channels, codes.data(), 0) == 0)
        throw SystemError("out of memory while encoding a PNG");
    constexpr std::size_t kAfterHeader = 33; // The signature and IHDR.
    for (const auto& [name, value] : options.metadata)
        bytes.insert(kAfterHeader, pngChunk("tEXt", std::string(name).append(1, '\0').append(value)));
    return bytes;
}

std::string encodeJpeg(const Image& image, const ImageWriteOptions& options) {
    constexpr int kQuality = 95; // Above 90 stb keeps colour at full resolution.
    const std::vector<std::uint8_t> codes = toCodes(image, 3, options.transfer);
    std::string bytes;
    if (stbi_write_jpg_to_func(appendTo, &bytes, image.width(), image.height(), 3, codes.data(), kQuality) == 0)
        throw SystemError("cannot encode a JPEG");
    constexpr std::size_t kAfterHeader = 20; // The start marker and JFIF's segment.
    for (const auto& [name, value] : options.metadata)
        bytes.insert(kAfterHeader, jpegComment(std::string(name).append("=").append(value)));
    return bytes;
}

} // namespace isograd
