#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <vector>

namespace isograd {

/// How often each colour occurs. Colours are 8-bit codes, from 0 to 255.
class ColorHistogram {
public:
    ColorHistogram();

    void add(glm::vec3 color);

    /// At most so many colours that stand for all, and at least one. The box with the largest squared error is split at
    /// its mean, again and again (after Wu, "Efficient Statistical Computations for Optimal Color Quantization", 1991).
    std::vector<glm::vec3> representatives(size_t most) const;

    struct Cell {
        glm::dvec3 sum{0};
        double count = 0;
    };

private:
    std::vector<Cell> cells_;
};

class Palette {
public:
    explicit Palette(std::vector<glm::vec3> colors);

    const std::vector<glm::vec3>& colors() const { return colors_; }

    /// One of two colours that lie around this one. Over thresholds from 0 to 1, their mean is nearest to it.
    uint8_t dithered(glm::vec3 color, float threshold);

private:
    uint8_t nearest(glm::vec3 color);

    std::vector<glm::vec3> colors_;
    /// For each colour, found when it is first asked for.
    std::vector<int16_t> nearest_;
};

} // namespace isograd
