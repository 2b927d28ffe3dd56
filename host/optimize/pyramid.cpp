#include "optimize/pyramid.h"

#include <algorithm>
#include <array>

namespace isograd {
namespace {

/// Halves the number of rows with a binomial filter. Each row has `length` floats.
void halveRows(const float* in, ptrdiff_t rows, ptrdiff_t length, float* out) {
    constexpr std::array kTaps{0.125F, 0.375F, 0.375F, 0.125F};
    for (ptrdiff_t row = 0; 2 * row < rows; ++row, out += length) {
        for (ptrdiff_t from = 2 * row - 1; const float tap : kTaps) {
            for (ptrdiff_t i = 0; from >= 0 && from < rows && i < length; ++i)
                out[i] += tap * in[from * length + i];
            ++from;
        }
    }
}

Plane halved(const Plane& plane) {
    const glm::ivec2 size = (plane.size + 1) / 2;
    const ptrdiff_t length = ptrdiff_t{3} * plane.size.x;
    std::vector<float> rows(static_cast<size_t>(length * size.y));
    halveRows(plane.values.data(), plane.size.y, length, rows.data());
    // Within a row, each cell is a row of three floats.
    Plane result{size, std::vector<float>(size_t{3} * static_cast<size_t>(size.x * size.y))};
    for (ptrdiff_t y = 0; y < size.y; ++y)
        halveRows(rows.data() + y * length, plane.size.x, 3, result.values.data() + 3 * y * size.x);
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
