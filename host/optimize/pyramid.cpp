#include "optimize/pyramid.h"

#include <algorithm>
#include <array>

namespace isograd {
namespace {

/// Halves the rows' number with a binomial filter, and transposes, so that two calls halve both sides.
Plane halvedAndTransposed(const Plane& plane) {
    constexpr std::array kTaps{0.125F, 0.375F, 0.375F, 0.125F};
    const int rows = (plane.size.y + 1) / 2;
    Plane result{{rows, plane.size.x}, std::vector<float>(size_t{3} * static_cast<size_t>(rows * plane.size.x))};
    for (int row = 0; row < rows; ++row) {
        for (int from = 2 * row - 1; const float tap : kTaps) {
            if (from >= 0 && from < plane.size.y) {
                const float* in = &plane.values[size_t{3} * static_cast<size_t>(from * plane.size.x)];
                float* out = &result.values[size_t{3} * static_cast<size_t>(row)];
                for (ptrdiff_t x = 0; x < plane.size.x; ++x) {
                    for (ptrdiff_t channel = 0; channel < 3; ++channel)
                        out[3 * x * rows + channel] += tap * in[3 * x + channel];
                }
            }
            ++from;
        }
    }
    return result;
}

} // namespace

Plane Plane::of(const Image& image) {
    Plane plane{{image.width(), image.height()}, {}};
    plane.values.reserve(3 * image.pixels().size());
    for (const glm::vec4& pixel : image.pixels())
        plane.values.insert(plane.values.end(), {pixel.r, pixel.g, pixel.b});
    return plane;
}

Plane coarsened(Plane plane, int level) {
    for (int half = 0; half < 2 * level; ++half)
        plane = halvedAndTransposed(plane);
    return plane;
}

int coarsestLevel(glm::ivec2 size) {
    int level = 1;
    while (std::max(size.x, size.y) >> level > 5)
        ++level;
    return level;
}

} // namespace isograd
