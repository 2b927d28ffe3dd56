#include "image/image.h"

#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <cmath>

namespace isograd {

void checkImageSize(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1)
        throw InputError(fmt::format("an image of {}x{} has no pixels", width, height));
    if (width > kMaxImageSide || height > kMaxImageSide || width * height > kMaxImagePixels)
        throw InputError(fmt::format("an image of {}x{} is too large; the limits are {} pixels a side and {} in all",
                                     width, height, kMaxImageSide, kMaxImagePixels));
}

Image::Image(int width, int height, glm::vec4 fill) : width_(width), height_(height) {
    checkImageSize(width, height);
    pixels_.assign(index(0, height), fill);
}

Image withAlpha(Image image, std::span<const float> alpha) {
    for (std::size_t i = 0; i < alpha.size(); ++i)
        image.pixels()[i].a = alpha[i];
    return image;
}

Image unpremultiplied(Image image) {
    for (glm::vec4& pixel : image.pixels())
        pixel = pixel.a > 0 ? glm::vec4(glm::vec3(pixel) / pixel.a, pixel.a) : glm::vec4(0);
    return image;
}

double rmse(const Image& a, const Image& b) {
    if (a.width() != b.width() || a.height() != b.height())
        throw InputError(fmt::format("cannot compare an image of {}x{} with one of {}x{}", a.width(), a.height(),
                                     b.width(), b.height()));
    double sum = 0;
    for (std::size_t i = 0; i < a.pixels().size(); ++i) {
        const glm::dvec3 difference = glm::dvec3(a.pixels()[i]) - glm::dvec3(b.pixels()[i]);
        sum += glm::dot(difference, difference);
    }
    return std::sqrt(sum / (3.0 * static_cast<double>(a.pixels().size())));
}

} // namespace isograd
