// Portable float maps: "PF" (colour) or "Pf" (grey), the size, a number that is negative for little-endian floats, one
// whitespace character, and then the rows from the bottom up.

#include "image/byte_reader.h"
#include "image/codecs.h"

#include <fmt/format.h>

#include <sstream>

namespace isograd {

Image decodePfm(std::string_view bytes) {
    constexpr std::size_t kLongestHeader = 256;
    std::istringstream header{std::string(bytes.substr(0, kLongestHeader))};
    std::string kind;
    std::int64_t width = 0;
    std::int64_t height = 0;
    double scale = 0;
    if (!(header >> kind >> width >> height >> scale) || header.eof() || scale == 0)
        throw InputError("the PFM header is damaged or truncated");
    checkImageSize(width, height);

    ByteReader reader(bytes);
    reader.take(static_cast<std::size_t>(header.tellg()));
    const int channels = kind == "PF" ? 3 : 1;
    const std::size_t dataSize = static_cast<std::size_t>(width * height * channels) * sizeof(float);
    // Only the length tells a CRLF from a CR that is followed by a float whose first byte is a line feed.
    reader.take(reader.rest().starts_with("\r\n") && reader.rest().size() >= dataSize + 2 ? 2 : 1);
    reader.require(dataSize);

    const std::endian order = scale < 0 ? std::endian::little : std::endian::big;
    Image image(static_cast<int>(width), static_cast<int>(height));
    for (int y = image.height() - 1; y >= 0; --y)
        for (int x = 0; x < image.width(); ++x)
            for (int c = 0; c < 3; ++c)
                image.at(x, y)[c] = c < channels ? std::bit_cast<float>(reader.integer(4, order)) : image.at(x, y).r;
    return image;
}

std::string encodePfm(const Image& image) {
    const char* scale = std::endian::native == std::endian::little ? "-1.0" : "1.0";
    std::string bytes = fmt::format("PF\n{} {}\n{}\n", image.width(), image.height(), scale);
    constexpr std::size_t kPixelSize = 3 * sizeof(float);
    bytes.reserve(bytes.size() + image.pixels().size() * kPixelSize);
    for (int y = image.height() - 1; y >= 0; --y)
        for (int x = 0; x < image.width(); ++x)
            bytes.append(reinterpret_cast<const char*>(&image.at(x, y)), kPixelSize);
    return bytes;
}

} // namespace isograd
