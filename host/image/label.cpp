#include "image/label.h"

#include "image/color.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace isograd {
namespace {

constexpr float kSmallestSize = 11;

// As fractions of the text's size.
constexpr float kPlatePadding = 0.4F;
constexpr float kPlateHeight = 1.3F;

/// Blends sRGB codes, as type is blended: in linear light, thin strokes look bold when light and faint when dark.
void paint(glm::vec4& pixel, glm::vec3 color, float coverage) {
    if (coverage <= 0)
        return;
    pixel.a = std::lerp(pixel.a, 1.0F, coverage);
    for (int c = 0; c < 3; ++c) {
        const float behind = pixel[c] > 0 ? std::min(pixel[c], 1.0F) : 0;
        pixel[c] = srgbToLinear(std::lerp(linearToSrgb(behind), linearToSrgb(color[c]), coverage / pixel.a));
    }
}

void drawPlate(Image& image, glm::vec2 low, glm::vec2 high, float cornerRadius) {
    constexpr float kOpacity = 0.72F;
    const glm::vec2 centre = (low + high) / 2.0F;
    const glm::vec2 core = high - centre - cornerRadius;
    const glm::vec2 size(image.width(), image.height());
    const glm::ivec2 begin = glm::clamp(glm::floor(low), glm::vec2(0), size);
    const glm::ivec2 end = glm::clamp(glm::ceil(high), glm::vec2(0), size);
    for (int y = begin.y; y < end.y; ++y) {
        for (int x = begin.x; x < end.x; ++x) {
            const glm::vec2 outside = glm::max(glm::abs(glm::vec2(x, y) + 0.5F - centre) - core, 0.0F);
            const float coverage = std::clamp(0.5F + cornerRadius - glm::length(outside), 0.0F, 1.0F);
            paint(image.at(x, y), glm::vec3(0), kOpacity * coverage);
        }
    }
}

/// The text with as much of its middle replaced by dots as it takes to fit. Names tend to differ at their ends.
std::string shortened(std::string_view text, float size, float maxWidth) {
    const auto characterStart = [&](std::size_t i) {
        while (i > 0 && i < text.size() && (static_cast<unsigned char>(text[i]) & 0xC0) == 0x80)
            --i;
        return i;
    };
    constexpr std::size_t kMostKept = 100;
    std::string shown(text);
    for (std::size_t kept = std::min(text.size() / 2, kMostKept); textWidth(shown, size) > maxWidth; --kept) {
        if (kept == 0)
            return {};
        shown = std::string(text.substr(0, characterStart(kept))) + ".." +
                std::string(text.substr(characterStart(text.size() - kept)));
    }
    return shown;
}

} // namespace

void drawText(Image& image, std::string_view text, glm::vec2 corner, float size, glm::vec3 color) {
    rasterizeText(text, corner, size, [&](glm::ivec2 pixel, float coverage) {
        if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < image.width() && pixel.y < image.height())
            paint(image.at(pixel.x, pixel.y), color, coverage);
    });
}

void drawLabel(Image& image, std::string_view text, glm::vec2 top, float size, float maxWidth) {
    size = std::min(size, std::max(maxWidth / (textWidth(text, 1) + 2 * kPlatePadding), kSmallestSize));
    const float padding = kPlatePadding * size;
    const std::string shown = shortened(text, size, maxWidth - 2 * padding + 0.01F); // Allow for rounding.
    if (shown.empty())
        return;
    const float halfWidth = textWidth(shown, size) / 2;
    drawPlate(image, top - glm::vec2(halfWidth + padding, 0), top + glm::vec2(halfWidth + padding, kPlateHeight * size),
              padding * 0.75F);
    drawText(image, shown, top + glm::vec2(-halfWidth, (kPlateHeight - 1) / 2 * size), size, glm::vec3(1));
}

float labelSizeFor(const Image& image) {
    return std::max(std::round(static_cast<float>(std::min(image.width(), image.height())) / 24), kSmallestSize + 1);
}

void fillRectangle(Image& image, glm::ivec2 corner, glm::ivec2 size, glm::vec3 color) {
    for (int y = corner.y; y < corner.y + size.y; ++y)
        for (int x = corner.x; x < corner.x + size.x; ++x)
            image.at(x, y) = {color, 1};
}

} // namespace isograd
