#include "image/palette.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <span>

namespace isograd {
namespace {

constexpr int kHistogramBits = 6;

size_t indexOfColor(glm::vec3 color, int bits) {
    const glm::ivec3 cell = glm::clamp(glm::ivec3(color + 0.5F), 0, 255) >> (8 - bits);
    return static_cast<size_t>((cell.r << bits | cell.g) << bits | cell.b);
}

struct ColorBox {
    explicit ColorBox(std::span<ColorHistogram::Cell> inside) : cells(inside) {
        glm::dvec3 squares(0);
        double count = 0;
        for (const ColorHistogram::Cell& cell : cells) {
            mean += cell.sum;
            squares += cell.sum * cell.sum / cell.count;
            count += cell.count;
        }
        mean /= std::max(count, 1.0);
        const glm::dvec3 errors = squares - mean * mean * count;
        axis = errors.r > std::max(errors.g, errors.b) ? 0 : errors.g > errors.b ? 1 : 2;
        error = cells.size() > 1 ? errors.r + errors.g + errors.b : 0;
    }

    std::span<ColorHistogram::Cell> cells;
    glm::dvec3 mean{0};
    /// The channel with the most of the error.
    int axis = 0;
    double error = 0;
};

} // namespace

ColorHistogram::ColorHistogram() : cells_(size_t{1} << 3 * kHistogramBits) {}

void ColorHistogram::add(glm::vec3 color) {
    Cell& cell = cells_[indexOfColor(color, kHistogramBits)];
    cell.sum += color;
    ++cell.count;
}

std::vector<glm::vec3> ColorHistogram::representatives(size_t most) const {
    std::vector<Cell> used;
    std::ranges::copy_if(cells_, std::back_inserter(used), [](const Cell& cell) { return cell.count > 0; });
    std::vector boxes{ColorBox(used)};
    while (boxes.size() < most) {
        ColorBox& worst = *std::ranges::max_element(boxes, {}, &ColorBox::error);
        if (worst.error <= 0)
            break;
        const std::span<Cell> cells = worst.cells;
        const auto above = std::partition(cells.begin(), cells.end(), [&](const Cell& cell) {
            return cell.sum[worst.axis] < worst.mean[worst.axis] * cell.count;
        });
        worst = ColorBox({cells.begin(), above});
        boxes.emplace_back(std::span(above, cells.end()));
    }
    std::vector<glm::vec3> colors(boxes.size());
    std::ranges::transform(boxes, colors.begin(), [](const ColorBox& box) { return glm::vec3(glm::round(box.mean)); });
    return colors;
}

Palette::Palette(std::vector<glm::vec3> colors) : colors_(std::move(colors)), nearest_(size_t{1} << 24, -1) {}

uint8_t Palette::nearest(glm::vec3 color) {
    int16_t& known = nearest_[indexOfColor(color, 8)];
    if (known < 0) {
        const glm::vec3 codes = glm::clamp(glm::round(color), 0.0F, 255.0F);
        const auto distance = [&](glm::vec3 other) { return glm::dot(other - codes, other - codes); };
        known = static_cast<int16_t>(std::ranges::min_element(colors_, {}, distance) - colors_.begin());
    }
    return static_cast<uint8_t>(known);
}

uint8_t Palette::dithered(glm::vec3 color, float threshold) {
    const uint8_t first = nearest(color);
    const glm::vec3 error = color - colors_[first];
    const uint8_t second = nearest(color + 2.0F * error);
    const glm::vec3 step = colors_[second] - colors_[first];
    return glm::dot(error, step) > threshold * glm::dot(step, step) ? second : first;
}

} // namespace isograd
