#pragma once

#include "image/image.h"

#include <glm/vec2.hpp>

#include <vector>

namespace isograd {

/// Three floats for each cell of a grid, row by row.
struct Plane {
    glm::ivec2 size{};
    std::vector<float> values;

    static Plane of(const Image& image);
};

/// A level of a plane's Gaussian pyramid: blurred and halved this many times. Beyond its edges a plane is zero.
Plane coarsened(Plane plane, int level);

/// The level at which a picture of this size has about four cells along its longer side.
int coarsestLevel(glm::ivec2 size);

} // namespace isograd
