#include "image/lens.h"

#include "isograd/error.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace isograd {
namespace {

glm::vec4 bilinearAt(const Image& image, glm::dvec2 pixel) {
    const glm::dvec2 last(image.width() - 1, image.height() - 1);
    const glm::dvec2 place = glm::clamp(pixel - 0.5, glm::dvec2(0), last);
    const glm::ivec2 low(place);
    const glm::ivec2 high = glm::min(low + 1, glm::ivec2(last));
    const glm::vec2 t = place - glm::dvec2(low);
    return glm::mix(glm::mix(image.at(low.x, low.y), image.at(high.x, low.y), t.x),
                    glm::mix(image.at(low.x, high.y), image.at(high.x, high.y), t.x), t.y);
}

} // namespace

glm::dvec2 Lens::project(glm::dvec2 direction) const {
    const auto [k1, k2, k3, k4, k5, k6] = radial;
    const double squared = glm::dot(direction, direction);
    if (isFisheye) {
        const double angle = std::atan(std::sqrt(squared));
        const double a = angle * angle;
        const double radius = angle * (1 + a * (k1 + a * (k2 + a * (k3 + a * k4))));
        return principalPoint + focalLength * direction * (squared > 0 ? radius / std::sqrt(squared) : 1);
    }
    const double stretch =
        (1 + squared * (k1 + squared * (k2 + squared * k3))) / (1 + squared * (k4 + squared * (k5 + squared * k6)));
    const glm::dvec2 swapped(tangential.y, tangential.x);
    const glm::dvec2 shift =
        2 * direction.x * direction.y * tangential + swapped * (squared + 2.0 * direction * direction);
    return principalPoint + focalLength * (direction * stretch + shift);
}

glm::dvec2 Lens::halfField() const {
    return glm::max(principalPoint, size - principalPoint) / focalLength;
}

Rectified rectify(const Image& picture, const Lens& lens) {
    const glm::dvec2 own(picture.width(), picture.height());
    const glm::dvec2 scale = own / lens.size;
    if (std::abs(own.x - scale.y * lens.size.x) > 1 + lens.size.x / lens.size.y)
        throw InputError(
            fmt::format("the picture is {}x{}, but its camera is for {}x{}", own.x, own.y, lens.size.x, lens.size.y));
    const glm::dvec2 field = lens.halfField();
    const glm::ivec2 size = glm::max(glm::round(2.0 * field * lens.focalLength.y * scale.y), 1.0);
    Rectified result{Image(size.x, size.y), Image(size.x, size.y)};
    for (int y = 0; y < size.y; ++y)
        for (int x = 0; x < size.x; ++x) {
            const glm::dvec2 direction = (2.0 * glm::dvec2(x, y) + 1.0 - glm::dvec2(size)) * (field.y / size.y);
            const glm::dvec2 pixel = lens.project(direction) * scale;
            const bool isSeen = pixel == glm::clamp(pixel, glm::dvec2(0), own);
            result.image.at(x, y) = bilinearAt(picture, isSeen ? pixel : glm::dvec2(0));
            result.isSeen.at(x, y) = glm::vec4(isSeen ? 1 : 0);
        }
    return result;
}

} // namespace isograd
