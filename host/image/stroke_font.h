#pragma once

#include <glm/vec2.hpp>

#include <string_view>
#include <vector>

namespace isograd {

/// The path of a round pen that writes a line of text. Units are the height of the line, from its top left corner.
struct Lettering {
    struct Segment {
        glm::vec2 from;
        glm::vec2 to;
    };
    std::vector<Segment> segments;
    float width = 0;
};

/// Lays out UTF-8 text in a small built-in font. It has printable ASCII; accented Latin letters lose their accents, and
/// any other character is a box.
Lettering letter(std::string_view text);

} // namespace isograd
