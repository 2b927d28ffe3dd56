#pragma once

#include "image/image.h"

#include <glm/vec2.hpp>

#include <array>

namespace isograd {

/// A real camera's intrinsics, in OpenCV's model. Pixels are counted from the top left corner, with centres at halves.
struct Lens {
    /// Of the pictures that it was measured for. It serves smaller and larger copies too.
    glm::dvec2 size{0};
    glm::dvec2 focalLength{0};
    glm::dvec2 principalPoint{0};
    /// k1 to k6, and p1 and p2. A fisheye has only k1 to k4, which act on the angle.
    std::array<double, 6> radial{};
    glm::dvec2 tangential{0};
    bool isFisheye = false;

    /// The pixel that sees the direction (x, y, 1), with y down.
    glm::dvec2 project(glm::dvec2 direction) const;
    /// The x and y at the edges of a centred pinhole camera's picture, if that is to hold this one's.
    glm::dvec2 halfField() const;
};

/// A picture as that pinhole camera would have taken it.
struct Rectified {
    Image image;
    /// 1 where the lens saw anything, and else 0.
    Image isSeen;
};

/// Throws an InputError if the picture has another aspect than the lens's.
Rectified rectify(const Image& picture, const Lens& lens);

} // namespace isograd
