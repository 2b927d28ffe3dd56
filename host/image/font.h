#pragma once

#include <glm/vec2.hpp>

#include <functional>
#include <string_view>

namespace isograd {

// One line of UTF-8 in DejaVu Sans. Its `size` is the height of the line in pixels. A character that the font lacks is
// a box, and a byte that is not UTF-8 is the replacement character.

float textWidth(std::string_view text, float size);

/// Tells `cover` each pixel that a glyph touches, and by how much, for a line whose top left corner is at `corner`.
void rasterizeText(std::string_view text, glm::vec2 corner, float size,
                   const std::function<void(glm::ivec2 pixel, float coverage)>& cover);

} // namespace isograd
