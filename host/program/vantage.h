#pragma once

#include "program/field_probe.h"

namespace isograd {

/// A camera in a shape's own space, and what it sees.
struct Vantage {
    glm::vec3 position{};
    glm::vec3 ahead{0, 0, -1};
    glm::vec3 up{0, 1, 0};
    /// Vertical, in degrees.
    float fov = 45;
    /// Its right is to the left, as in half of all shaders.
    bool isMirrored = false;
    /// The median distance to what it sees, and the lower quartile.
    float depth = 1;
    float nearDepth = 1;
    /// The share of its rays that meet the shape, and of those whose points the sun reaches.
    float coverage = 0;
    float sunlit = 0;
    /// The share of those points behind which the field stays above zero.
    float hollow = 0;
};

/// A place outside the solid from which it is seen: that of its own `sightline`, or if `searches`, one around its
/// origin. Nothing if there is none.
std::optional<Vantage> findVantage(FieldProbe& probe, const Record& shape, glm::vec3 towardsSun, bool searches);

} // namespace isograd
