#pragma once

#include "isograd/live_view.h"

#include <glm/vec2.hpp>

namespace isograd {

/// A part of the window, in its own units from the top left corner.
struct Rectangle {
    glm::vec2 corner{0};
    glm::vec2 size{0};
};

/// A picture of sRGB codes that is stretched over a part of the window, under the controls.
struct Layer {
    DevicePicture picture;
    Rectangle place;
};

} // namespace isograd
