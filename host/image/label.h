#pragma once

#include "image/font.h"
#include "image/image.h"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <string_view>

namespace isograd {

// Text is one line of UTF-8, as in font.h. Its `size` is the height of the line in pixels; it is legible from
// about 11. Positions are in pixels from the image's top left corner, and what falls outside the image is left out.
// Colours are meant for a screen, so draw after tone mapping.

/// Draws antialiased text whose line has its top left corner at `corner`.
void drawText(Image& image, std::string_view text, glm::vec2 corner, float size, glm::vec3 color);

/// Draws white text on a dark plate, which reads on any picture. `top` is the middle of the plate's upper edge. To keep
/// within `maxWidth` the text shrinks while it stays legible, and then loses its middle.
void drawLabel(Image& image, std::string_view text, glm::vec2 top, float size, float maxWidth);

/// A text size that suits the image.
float labelSizeFor(const Image& image);

/// The rectangle must lie inside the image.
void fillRectangle(Image& image, glm::ivec2 corner, glm::ivec2 size, glm::vec3 color);

} // namespace isograd
