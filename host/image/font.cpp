#include "image/font.h"

#include "isograd/error.h"
#include "platform/files.h"
#include "platform/installation.h"

#include <glm/common.hpp>
#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace isograd {
namespace {

stbtt_fontinfo loadFont() {
    // stb reads from these bytes for as long as the font is used.
    static std::string bytes;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(fontFile(), ignored))
        bytes = readFile(fontFile());
    stbtt_fontinfo info{};
    if (bytes.empty() || stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(bytes.data()), 0) == 0)
        throw SystemError("cannot load the font " + fontFile().string() + "; the installation is damaged");
    return info;
}

const stbtt_fontinfo* font() {
    static const stbtt_fontinfo info = loadFont();
    return &info;
}

/// Takes one character off the start of `text`.
int takeCodePoint(std::string_view& text) {
    constexpr int kReplacement = 0xFFFD;
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    const int length = std::countl_one(lead);
    if (length == 1 || length > 4)
        return kReplacement;
    int codePoint = lead & (0x7F >> length);
    for (int i = 1; i < length; ++i, text.remove_prefix(1)) {
        if (text.empty() || (text.front() & 0xC0) != 0x80)
            return kReplacement;
        codePoint = codePoint << 6 | (text.front() & 0x3F);
    }
    return codePoint;
}

/// In the font's units, from the left end of the ink, which for a "j" lies before the glyph's origin.
struct Line {
    struct Glyph {
        int index;
        float origin;
    };
    std::vector<Glyph> glyphs;
    float width = 0;
};

Line layOut(std::string_view text) {
    Line line;
    for (float pen = 0; !text.empty();) {
        const int index = stbtt_FindGlyphIndex(font(), takeCodePoint(text));
        int advance = 0;
        int left = 0;
        int right = 0;
        stbtt_GetGlyphHMetrics(font(), index, &advance, nullptr);
        stbtt_GetGlyphBox(font(), index, &left, nullptr, &right, nullptr);
        pen = std::max(pen, static_cast<float>(-left));
        line.glyphs.push_back({index, pen});
        line.width = std::max(line.width, pen + static_cast<float>(std::max(advance, right)));
        pen += static_cast<float>(advance);
    }
    return line;
}

} // namespace

float textWidth(std::string_view text, float size) {
    return layOut(text).width * stbtt_ScaleForPixelHeight(font(), size);
}

void rasterizeText(std::string_view text, glm::vec2 corner, float size,
                   const std::function<void(glm::ivec2 pixel, float coverage)>& cover) {
    if (!(size > 0))
        return;
    const float scale = stbtt_ScaleForPixelHeight(font(), size);
    int ascent = 0;
    stbtt_GetFontVMetrics(font(), &ascent, nullptr, nullptr);
    // A baseline between two rows of pixels keeps the letters' feet sharp.
    const int baseline = static_cast<int>(glm::round(corner.y + static_cast<float>(ascent) * scale));
    for (const Line::Glyph& glyph : layOut(text).glyphs) {
        const float origin = corner.x + glyph.origin * scale;
        const float shift = glm::fract(origin);
        glm::ivec2 low;
        glm::ivec2 high;
        stbtt_GetGlyphBitmapBoxSubpixel(font(), glyph.index, scale, scale, shift, 0, &low.x, &low.y, &high.x, &high.y);
        const glm::ivec2 extent = high - low;
        std::vector<unsigned char> codes(static_cast<size_t>(extent.x) * static_cast<size_t>(extent.y));
        stbtt_MakeGlyphBitmapSubpixel(font(), codes.data(), extent.x, extent.y, extent.x, scale, scale, shift, 0,
                                      glyph.index);
        const glm::ivec2 first = glm::ivec2(glm::floor(origin), baseline) + low;
        for (int i = 0; i < extent.x * extent.y; ++i)
            cover(first + glm::ivec2(i % extent.x, i / extent.x), static_cast<float>(codes[i]) / 255);
    }
}

} // namespace isograd
