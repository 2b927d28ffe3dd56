#include "image/color.h"
#include "image/label.h"
#include "image/signed_scale.h"
#include "image/strips.h"
#include "isograd/error.h"

#include <catch2/catch.hpp>
#include <glm/common.hpp>

#include <set>

using namespace isograd;

namespace {

/// The first and last pixel, in each direction, at which two images differ.
std::pair<glm::ivec2, glm::ivec2> changedPixels(const Image& before, const Image& after) {
    glm::ivec2 low(kMaxImageSide);
    glm::ivec2 high(-1);
    for (int y = 0; y < before.height(); ++y)
        for (int x = 0; x < before.width(); ++x)
            if (before.at(x, y) != after.at(x, y)) {
                low = glm::min(low, {x, y});
                high = glm::max(high, {x, y});
            }
    return {low, high};
}

} // namespace

TEST_CASE("The sRGB curve has its known values and inverts") {
    CHECK(linearToSrgb(0.18F) == Approx(0.46136).margin(1e-5));
    CHECK(srgbToLinear(1) == 1);
    for (int code = 0; code <= 255; ++code)
        CHECK(linearToSrgb(srgbToLinear(code / 255.0F)) == Approx(code / 255.0F).margin(1e-6));
}

TEST_CASE("Exposure is in stops, and every tone curve rises from black to white") {
    CHECK(toneMapped(Image(1, 1, {0.125F, 3, -1, 1}), {.exposure = 2}).at(0, 0) == glm::vec4(0.5F, 1, 0, 1));
    CHECK(toneMapped(Image(1, 1, glm::vec4(3)), {.curve = ToneCurve::Reinhard}).at(0, 0).r == 0.75F);
    const ToneMapping mapping{.curve = GENERATE(ToneCurve::None, ToneCurve::Reinhard, ToneCurve::Filmic)};
    CHECK(toneMapped(Image(1, 1, {NAN, INFINITY, 0, 1}), mapping).at(0, 0) == glm::vec4(0, 1, 0, 1));
    float previous = 0;
    for (int stop = -10; stop <= 0; ++stop) {
        const float value = toneMapped(Image(1, 1, glm::vec4(std::exp2(stop))), mapping).at(0, 0).g;
        CHECK(value > previous);
        previous = value;
    }
}

TEST_CASE("RMSE is over the colours") {
    CHECK(rmse(Image(2, 3, {1, 2, 2, 9}), Image(2, 3)) == Approx(std::sqrt(3.0)));
    CHECK_THROWS_AS(rmse(Image(2, 3), Image(3, 2)), InputError);
}

TEST_CASE("Every ASCII character has a glyph of its own, within its line") {
    const Image blank(40, 40);
    std::set<std::vector<float>> seen;
    for (char character = '!'; character <= '~'; ++character) {
        CAPTURE(character);
        Image image = blank;
        drawText(image, {&character, 1}, {8, 8}, 24, glm::vec3(1));
        const auto [low, high] = changedPixels(blank, image);
        CHECK((low.x >= 8 && low.y >= 8 && high.y < 32 && high.x < 8 + textWidth({&character, 1}, 24)));
        std::vector<float> ink;
        for (const glm::vec4& pixel : image.pixels())
            ink.push_back(pixel.r);
        CHECK(std::ranges::any_of(ink, [](float value) { return value > 0 && value < 0.9F; }));
        CHECK(seen.insert(ink).second);
    }
}

TEST_CASE("Text is UTF-8") {
    const auto drawn = [](std::string_view text) {
        Image image(60, 30);
        drawText(image, text, {2, 2}, 24, glm::vec3(1));
        return image;
    };
    CHECK(textWidth("K\xC3\xA4se", 12) == textWidth("Kase", 12));
    CHECK(textWidth("\xE7\x90\x83", 12) == textWidth("\xF0\x9F\x8E\xB2", 12));
    // An a with an umlaut, a Greek letter, a Cyrillic one and an arrow, against a character that the font lacks.
    for (const char* known : {"\xC3\xA4", "\xCE\xB8", "\xD0\x96", "\xE2\x86\x92"})
        CHECK_FALSE(drawn(known) == drawn("\xE7\x90\x83"));
    CHECK_FALSE(drawn("\xC3\xA4") == drawn("a"));
    for (const std::string broken : {"\x80", "\xC3", "\xE2\x86", "\xFF"}) {
        CHECK(drawn(broken) == drawn("\xEF\xBF\xBD"));
        CHECK(drawn(broken + "x") == drawn("\xEF\xBF\xBDx"));
    }
}

TEST_CASE("A label keeps within its width") {
    const Image blank(200, 40, glm::vec4(0.5F));
    Image image = blank;
    drawLabel(image, "objects.\xC3\xBC" + std::string(GENERATE(3, 12, 5000), 'm'), {100, 5}, 20, 80);
    const auto [low, high] = changedPixels(blank, image);
    CHECK((low.x >= 59 && low.x < 70 && high.x > 130 && high.x <= 140));
}

TEST_CASE("Strip k comes from image k, and labels fit a picture of any size") {
    const auto [width, height] = GENERATE(std::pair(1, 1), std::pair(7, 5), std::pair(300, 100));
    const std::vector images = {Image(width, height, glm::vec4(0.25F)), Image(width, height, glm::vec4(0.5F)),
                                Image(width, height, glm::vec4(0.75F))};
    const Image joined = joinStrips(images);
    for (int x = 0; x < width; ++x)
        CHECK(joined.at(x, height - 1).r == (x < width / 3 ? 0.25F : x < 2 * width / 3 ? 0.5F : 0.75F));

    Image labelled = joined;
    labelStrips(labelled, std::vector<std::string>{"neighbours", "none", "autodiff"});
    CHECK((labelled == joined) == (width < 300));
    CHECK(labelled.at(width - 1, height - 1) == joined.at(width - 1, height - 1));
}

TEST_CASE("The signed scale is red above zero and blue below, and ignores outliers") {
    CHECK(signedColor(0) == glm::vec3(1));
    CHECK(signedColor(0.5F).r > 2 * signedColor(0.5F).b);
    CHECK(signedColor(-0.5F).b > 2 * signedColor(-0.5F).r);
    CHECK(signedColor(9) == signedColor(1));

    Image values(200, 20, glm::vec4(-0.03F));
    values.at(0, 0) = glm::vec4(1e6F);
    values.at(1, 0) = glm::vec4(NAN);
    CHECK(signedRangeFor(values) == 0.05F);
    CHECK(signedRangeFor(Image(2, 2)) == 1);

    const Image figure = withSignedLegend(signedColors(values, 0.03F), 0.03F, "radius");
    CHECK(figure.width() == 200);
    CHECK(glm::vec3(figure.at(5, 19)).b == Approx(signedColor(-1).b));
    CHECK(glm::vec3(figure.at(100, 28)) == signedColor(0));
    CHECK(figure.at(160, 28).r > figure.at(160, 28).b);
    CHECK(withSignedLegend(Image(1, 1), 1).width() > 100);
}
