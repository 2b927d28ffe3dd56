#include "image/stroke_font.h"

#include <glm/common.hpp>

#include <algorithm>
#include <array>

namespace isograd {
namespace {

// A glyph is a list of strokes with spaces between them, and a stroke is a list of points, each two digits: x, then y.
// Descenders reach y = 0, the baseline is 2, small letters reach 7 and capitals 9. A point after '~' is the control
// point of a quadratic curve; the curve passes midway between two of those in a row.
// clang-format off
constexpr std::array<std::string_view, 95> kAsciiGlyphs = {
    /*   */ "",                                 /* ! */ "0904 0202",
    /* " */ "0907 2927",                        /* # */ "1229 3249 0757 0454",
    /* $ */ "48~3929~09~06~45~4222~1203 2921",  /* % */ "0259 08~09~29~27~0708 33~34~54~52~3233",
    /* & */ "5217~0929~49~37~05~0222~4255",     /* ' */ "0907",
    /* ( */ "29~0705~0220",                     /* ) */ "09~2725~2200",
    /* * */ "2925 0846 0648",                   /* + */ "0545 2723",
    /* , */ "1200",                             /* - */ "0535",
    /* . */ "0202",                             /* / */ "0139",
    /* 0 */ "29~4946~4222~0205~0929",           /* 1 */ "0829 2922",
    /* 2 */ "08~1929~4947~46240242",            /* 3 */ "08~1929~49~462616 26~4644~4222~1203",
    /* 4 */ "32390454",                         /* 5 */ "49191626~4644~4222~1203",
    /* 6 */ "39~0904~0222~4244~4626~1605",      /* 7 */ "094912",
    /* 8 */ "26~46~4929~09~0626~4644~4222~0204~0626", /* 9 */ "12~4247~4929~0907~0525~3546",
    /* : */ "0202 0606",                        /* ; */ "1200 1616",
    /* < */ "470543",                           /* = */ "0646 0444",
    /* > */ "074503",                           /* ? */ "08~1929~49~47~2624 2222",
    /* @ */ "46~47~27~24~4446~44~6466~6939~0905~013151", /* A */ "023962 1454",
    /* B */ "020929~49~462606 26~5654~523202",  /* C */ "58~4939~0905~0232~4253",
    /* D */ "020929~5956~522202",               /* E */ "49090242 0636",
    /* F */ "490902 0636",                      /* G */ "58~4939~0905~0232~42535535",
    /* H */ "0209 5259 0656",                   /* I */ "0209",
    /* J */ "3934~321202",                      /* K */ "0209 4905 1652",
    /* L */ "090242",                           /* M */ "0209346962",
    /* N */ "02095259",                         /* O */ "39~69~6232~02~0939",
    /* P */ "020929~4947~452505",               /* Q */ "39~69~6232~02~0939 4461",
    /* R */ "020929~4947~452505 2542",          /* S */ "48~3929~09~06~45~4222~1203",
    /* T */ "0969 3932",                        /* U */ "0905~02~525559",
    /* V */ "093269",                           /* W */ "0922486289",
    /* X */ "0259 0952",                        /* Y */ "093569 3532",
    /* Z */ "09590252",                         /* [ */ "29090020",
    /* \ */ "0931",                             /* ] */ "09292000",
    /* ^ */ "072947",                           /* _ */ "0141",
    /* ` */ "0918",                             /* a */ "1727~474542 4525~05~0222~3243",
    /* b */ "0902 06~1727~47~4222~1203",        /* c */ "3727~07~022232",
    /* d */ "4942 46~3727~07~0222~3243",        /* e */ "0545~4727~07~0222~3243",
    /* f */ "39~191712 0737",                   /* g */ "4742~402010 46~3727~07~0222~3243",
    /* h */ "0902 06~1727~474542",              /* i */ "0207 0909",
    /* j */ "1711~1000 1919",                   /* k */ "0902 3704 1542",
    /* l */ "0903~0212",                        /* m */ "0702 06~17~373532 36~47~676562",
    /* n */ "0702 06~1727~474542",              /* o */ "27~47~4222~02~0727",
    /* p */ "0700 06~1727~47~4222~1203",        /* q */ "4740 46~3727~07~0222~3243",
    /* r */ "0702 05~1737",                     /* s */ "46~3727~07~05~44~4222~1203",
    /* t */ "1914~1232 0737",                   /* u */ "0704~0222~3243 4742",
    /* v */ "072247",                           /* w */ "0712365267",
    /* x */ "0247 0742",                        /* y */ "0722 4722~1000",
    /* z */ "07470242",                         /* { */ "29~1917~1505~1513~1020",
    /* | */ "0900",                             /* } */ "09~1917~1525~1513~1000",
    /* ~ */ "05~17~3446"};
// clang-format on
constexpr std::string_view kBox = "0209494202";

/// The nearest ASCII to each character from U+00C0 to U+00FF.
constexpr std::string_view kPlainLatin = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";

// In the units of the glyphs.
constexpr float kLineHeight = 12;
constexpr float kLineTop = 11;
constexpr float kLetterGap = 2;
constexpr float kNarrowest = 0.3F;
constexpr float kSpaceWidth = 1.5F;

/// Takes the first character off the text and returns its glyph.
std::string_view takeGlyph(std::string_view& text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    std::size_t length = 1;
    while (length < text.size() && (byte(length) & 0xC0) == 0x80)
        ++length;
    const int ascii = byte(0) == 0xC3 && length == 2 ? kPlainLatin[byte(1) & 0x3FU] : byte(0);
    text.remove_prefix(length);
    return ascii >= ' ' && ascii <= '~' ? kAsciiGlyphs.at(static_cast<std::size_t>(ascii - ' ')) : kBox;
}

glm::vec2 takePoint(std::string_view& glyph) {
    const glm::vec2 point(glyph[0] - '0', glyph[1] - '0');
    glyph.remove_prefix(2);
    return point;
}

/// The strokes of a glyph as straight segments, in its own units.
std::vector<Lettering::Segment> flatten(std::string_view glyph) {
    constexpr int kCurveSteps = 6;
    std::vector<Lettering::Segment> segments;
    glm::vec2 pen = glyph.empty() ? glm::vec2(0) : takePoint(glyph);
    const auto lineTo = [&](glm::vec2 point) {
        segments.push_back({pen, point});
        pen = point;
    };
    while (!glyph.empty()) {
        if (glyph.front() == ' ') {
            glyph.remove_prefix(1);
            pen = takePoint(glyph);
        } else if (glyph.front() == '~') {
            glyph.remove_prefix(1);
            const glm::vec2 start = pen;
            const glm::vec2 control = takePoint(glyph);
            std::string_view next = glyph.substr(1);
            const glm::vec2 end = glyph.front() == '~' ? (control + takePoint(next)) / 2.0F : takePoint(glyph);
            for (int step = 1; step <= kCurveSteps; ++step) {
                const float t = static_cast<float>(step) / kCurveSteps;
                lineTo(glm::mix(glm::mix(start, control, t), glm::mix(control, end, t), t));
            }
        } else {
            lineTo(takePoint(glyph));
        }
    }
    return segments;
}

} // namespace

Lettering letter(std::string_view text) {
    Lettering lettering;
    while (!text.empty()) {
        const std::string_view glyph = takeGlyph(text);
        const auto place = [&](glm::vec2 point) {
            return glm::vec2(lettering.width + (kLetterGap / 2 + point.x) / kLineHeight,
                             (kLineTop - point.y) / kLineHeight);
        };
        float width = glyph.empty() ? kSpaceWidth : kNarrowest;
        for (const auto& [from, to] : flatten(glyph)) {
            lettering.segments.push_back({place(from), place(to)});
            width = std::max({width, from.x, to.x});
        }
        lettering.width += (width + kLetterGap) / kLineHeight;
    }
    return lettering;
}

} // namespace isograd
