#include "image/signed_scale.h"

#include "image/color.h"
#include "image/label.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

float meanOfColors(const glm::vec4& pixel) {
    return (pixel.r + pixel.g + pixel.b) / 3;
}

/// The smallest of 1, 2 or 5 times a power of ten that is not below the value.
float roundedUp(float value) {
    const double power = std::pow(10.0, std::floor(std::log10(double{value})));
    for (const double step : {1, 2, 5})
        if (value <= static_cast<float>(step * power))
            return static_cast<float>(step * power);
    return static_cast<float>(10 * power);
}

} // namespace

glm::vec3 signedColor(float value) {
    if (std::isnan(value))
        return glm::vec3(0);
    // The ends are about equally dark, and the ramp is even in sRGB codes, so neither sign draws the eye more.
    const glm::vec3 end = value > 0 ? glm::vec3(0.75F, 0.08F, 0.12F) : glm::vec3(0.1F, 0.33F, 0.75F);
    const glm::vec3 code = glm::mix(glm::vec3(1), end, std::min(std::abs(value), 1.0F));
    return {srgbToLinear(code.r), srgbToLinear(code.g), srgbToLinear(code.b)};
}

float signedRangeFor(const Image& values) {
    std::vector<float> magnitudes;
    for (const glm::vec4& pixel : values.pixels())
        if (const float value = meanOfColors(pixel); std::isnormal(value))
            magnitudes.push_back(std::abs(value));
    if (magnitudes.empty())
        return 1;
    const auto percentile99 = magnitudes.begin() + std::ssize(magnitudes) * 99 / 100;
    std::nth_element(magnitudes.begin(), percentile99, magnitudes.end());
    return roundedUp(*percentile99);
}

Image signedColors(Image values, float range) {
    for (glm::vec4& pixel : values.pixels())
        pixel = {signedColor(meanOfColors(pixel) / range), 1};
    return values;
}

Image withSignedLegend(const Image& picture, float range, std::string_view caption) {
    constexpr int kNarrowestLegend = 144;
    const glm::vec3 paper(0.87F);
    const glm::vec3 ink(0.01F);
    const float size = labelSizeFor(picture);
    const auto lines = [&](float count) { return static_cast<int>(std::lround(count * size)); };

    Image figure(std::max(picture.width(), kNarrowestLegend), picture.height() + lines(caption.empty() ? 2.9F : 4.1F),
                 {paper, 1});
    for (int y = 0; y < picture.height(); ++y)
        std::copy_n(&picture.at(0, y), picture.width(), &figure.at(0, y));

    const int middle = figure.width() / 2;
    const auto drawCentred = [&](std::string_view text, int x, int y, float textSize) {
        drawText(figure, text, glm::vec2(x, y) - glm::vec2(textWidth(text, textSize) / 2, 0), textSize, ink);
    };
    const int halfBar = std::min(middle - lines(2.2F), lines(12));
    const int barTop = picture.height() + lines(0.5F);
    for (int x = -halfBar; x <= halfBar; ++x)
        fillRectangle(figure, {middle + x, barTop}, {1, lines(0.8F)},
                      signedColor(static_cast<float>(x) / static_cast<float>(halfBar)));

    const int ticksASide = halfBar >= lines(9) ? 2 : 1;
    for (int tick = -ticksASide; tick <= ticksASide; ++tick) {
        const int x = middle + tick * halfBar / ticksASide;
        const float value = range * static_cast<float>(tick) / static_cast<float>(ticksASide);
        fillRectangle(figure, {x, barTop + lines(0.8F)}, {1, lines(0.25F)}, ink);
        drawCentred(tick == 0 ? "0" : fmt::format("{:+.4g}", value), x, barTop + lines(1.15F), size);
    }
    if (!caption.empty()) {
        const auto room = static_cast<float>(figure.width()) - size;
        drawCentred(caption, middle, barTop + lines(2.35F), std::min(size, room / textWidth(caption, 1)));
    }
    return figure;
}

} // namespace isograd
