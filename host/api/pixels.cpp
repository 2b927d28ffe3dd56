#include "api/boundary.h"
#include "image/image_file.h"

#include <fmt/core.h>

namespace isograd {

Pixels toPixels(const Image& image) {
    Pixels pixels{image.width(), image.height()};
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
    return image;
}

Pixels Pixels::filled(int width, int height, float value) {
    return guarded([&] { return toPixels(Image(width, height, glm::vec4(value))); });
}

Pixels readPixels(const std::filesystem::path& file) {
    return guarded([&] { return toPixels(readImage(file).image); });
}

void writePixels(const std::filesystem::path& file, const Pixels& pixels) {
    guarded([&] { writeImage(file, toImage(pixels)); });
}

} // namespace isograd
