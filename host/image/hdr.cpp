// Radiance pictures: Greg Ward, "Real Pixels", Graphics Gems II, 1991. stb_image reads these too, but it hangs on some
// truncated files and invents the missing pixels of others.

#include "image/byte_reader.h"
#include "image/codecs.h"

#include <glm/gtc/type_precision.hpp>

#include <cmath>
#include <sstream>

namespace isograd {
namespace {

using Rgbe = glm::u8vec4; ///< Three mantissas and their shared exponent.

void readRuns(ByteReader& reader, std::span<Rgbe> row, int channel) {
    constexpr std::size_t kRepeatFlag = 128;
    while (!row.empty()) {
        const std::size_t code = reader.byte();
        const bool repeats = code > kRepeatFlag;
        const std::size_t count = repeats ? code - kRepeatFlag : code;
        if (count == 0 || count > row.size())
            throw InputError("the HDR file is damaged: a run does not fit its row");
        for (std::size_t i = 0; i < count; ++i)
            row[i][channel] = repeats && i > 0 ? row[0][channel] : reader.byte();
        row = row.subspan(count);
    }
}

void readRow(ByteReader& reader, std::span<Rgbe> row) {
    // A row is run-length encoded if it opens with 2, 2 and its width, which is not a normalised pixel.
    if (ByteReader(reader).integer(4, std::endian::big) == (0x02020000 | row.size())) {
        reader.take(4);
        for (int channel = 0; channel < 4; ++channel)
            readRuns(reader, row, channel);
        return;
    }
    for (Rgbe& pixel : row)
        for (int channel = 0; channel < 4; ++channel)
            pixel[channel] = reader.byte();
}

glm::vec4 radiance(Rgbe pixel) {
    constexpr int kExponentBias = 128 + 8; // The mantissas are in 256ths.
    return {glm::vec3(pixel) * (pixel.a == 0 ? 0 : std::ldexp(1.0F, pixel.a - kExponentBias)), 1};
}

/// The numbers of a header's line that starts with `name`, or else none. Some programs write zeros for "unknown".
std::vector<double> numbersOf(std::string_view line, std::string_view name, std::size_t count) {
    if (!line.starts_with(name))
        return {};
    std::istringstream words{std::string(line.substr(name.size()))};
    words.imbue(std::locale::classic());
    std::vector<double> numbers(count);
    for (double& number : numbers)
        words >> number;
    if (!words)
        throw InputError("the HDR file is damaged: its header has '" + std::string(line) + "'");
    return numbers[0] > 0 ? numbers : std::vector<double>();
}

struct Header {
    /// What the radiance has been multiplied by. Each program that scales it adds a line.
    glm::dvec3 gain{1};
    Primaries primaries;
};

Header readHeader(ByteReader& reader) {
    Header header;
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
        if (line.starts_with("FORMAT=") && !line.starts_with("FORMAT=32-bit_rle_rgbe"))
            throw InputError("the HDR file does not hold red, green and blue; save it as RGBE");
        if (const std::vector<double> n = numbersOf(line, "EXPOSURE=", 1); !n.empty())
            header.gain *= n[0];
        if (const std::vector<double> n = numbersOf(line, "COLORCORR=", 3); !n.empty())
            header.gain *= glm::dvec3(n[0], n[1], n[2]);
        if (const std::vector<double> n = numbersOf(line, "PRIMARIES=", 8); !n.empty())
            header.primaries = {{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}};
    }
    return header;
}

} // namespace

StoredImage decodeHdr(std::string_view bytes) {
    ByteReader reader(bytes);
    const Header header = readHeader(reader);

    std::istringstream layout{std::string(reader.line())};
    std::string rows;
    std::string columns;
    std::int64_t height = 0;
    std::int64_t width = 0;
    if (!(layout >> rows >> height >> columns >> width) || (rows != "-Y" && rows != "+Y") || columns != "+X")
        throw InputError("the HDR file has no size line of the form '-Y height +X width'");
    checkImageSize(width, height);

    Image image(static_cast<int>(width), static_cast<int>(height));
    std::vector<Rgbe> row(static_cast<std::size_t>(width));
    for (int i = 0; i < image.height(); ++i) {
        readRow(reader, row);
        const int y = rows == "-Y" ? i : image.height() - 1 - i;
        for (int x = 0; x < image.width(); ++x)
            image.at(x, y) = radiance(row[static_cast<std::size_t>(x)]) / glm::vec4(header.gain, 1);
    }
    return {.file = {std::move(image)}, .space = {.primaries = header.primaries}};
}

} // namespace isograd
