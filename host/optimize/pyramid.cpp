#include "optimize/pyramid.h"

#include <algorithm>
#include <array>

namespace isograd {
namespace {

/// The binomial filter of four taps.
float blend(float first, float second, float third, float fourth) {
    return 0.125F * (first + fourth) + 0.375F * (second + third);
}

/// All around the plane is zero.
Plane halved(const Plane& plane) {
    const glm::ivec2 size = (plane.size + 1) / 2;
    const size_t length = size_t{3} * static_cast<size_t>(plane.size.x);
    const std::vector<float> outside(length);
    const auto rowAt = [&](int y) {
        return y >= 0 && y < plane.size.y ? &plane.values[static_cast<size_t>(y) * length] : outside.data();
    };
    Plane result{size, std::vector<float>(size_t{3} * static_cast<size_t>(size.x * size.y))};
    auto out = result.values.begin();
    // It has a cell of zeros before it, and two after.
    std::vector<float> row(length + 9);
    for (int y = 0; y < size.y; ++y) {
        const std::array rows{rowAt(2 * y - 1), rowAt(2 * y), rowAt(2 * y + 1), rowAt(2 * y + 2)};
        for (size_t i = 0; i < length; ++i)
            row[i + 3] = blend(rows[0][i], rows[1][i], rows[2][i], rows[3][i]);
        for (size_t cell = 0; cell < length; cell += 6)
            for (size_t i = cell; i < cell + 3; ++i)
                *out++ = blend(row[i], row[i + 3], row[i + 6], row[i + 9]);
    }
    return result;
}

} // namespace

Plane Plane::of(const Image& image) {
    Plane plane{{image.width(), image.height()}, std::vector<float>(3 * image.pixels().size())};
    for (auto value = plane.values.begin(); const glm::vec4& pixel : image.pixels())
        value = std::copy_n(&pixel.r, 3, value);
    return plane;
}

Plane coarsened(Plane plane, int level) {
    for (int i = 0; i < level; ++i)
        plane = halved(plane);
    return plane;
}

int coarsestLevel(glm::ivec2 size) {
    int level = 1;
    while (std::max(size.x, size.y) >> level > 5)
        ++level;
    return level;
}

} // namespace isograd
