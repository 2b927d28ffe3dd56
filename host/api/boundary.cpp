#include "api/boundary.h"

#include "platform/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isograd {

void requireReportFile(const std::filesystem::path& page) {
    if (page.empty())
        return;
    // Also keeps a slip from replacing the scene or a module.
    if (lowercaseExtension(page) != ".html" && lowercaseExtension(page) != ".htm")
        throw InputError(page.string() + ": a report is a web page, so its name must end in .html");
    requireWritable(page);
}

void requireFinite(std::span<const float> numbers, std::string_view what) {
    const auto bad = std::ranges::find_if(numbers, [](float number) { return !std::isfinite(number); });
    if (bad != numbers.end())
        throw InputError(fmt::format("the {} must be finite, and one is {}", what, *bad));
}

Pixels toPixels(const Image& image, std::vector<float> alpha) {
    Pixels pixels{.width = image.width(), .height = image.height(), .alpha = std::move(alpha)};
    pixels.values.reserve(3 * image.pixels().size());
    for (const glm::vec4& pixel : image.pixels())
        pixels.values.insert(pixels.values.end(), {pixel.r, pixel.g, pixel.b});
    return pixels;
}

Image toImage(const Pixels& pixels) {
    Image image(pixels.width, pixels.height);
    if (pixels.values.size() != 3 * image.pixels().size())
        throw InputError(fmt::format("a picture of {}x{} pixels has {} values, not {}", pixels.width, pixels.height,
                                     3 * image.pixels().size(), pixels.values.size()));
    for (size_t i = 0; i < image.pixels().size(); ++i)
        image.pixels()[i] = {pixels.values[3 * i], pixels.values[3 * i + 1], pixels.values[3 * i + 2], 1};
    if (!pixels.alpha.empty() && pixels.alpha.size() != image.pixels().size())
        throw InputError(fmt::format("a picture of {}x{} pixels has an alpha of {} values, not {}", pixels.width,
                                     pixels.height, image.pixels().size(), pixels.alpha.size()));
    return withAlpha(std::move(image), pixels.alpha);
}

} // namespace isograd
