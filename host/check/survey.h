#pragma once

#include "base/sampling.h"
#include "check/probe.h"

namespace isograd {

/// Where a shape is, and the points at which to test it. It is found from distances alone, since the shape's
/// derivatives and bounds are what is on trial.
struct Survey {
    /// Whether any negative and any positive distance was seen.
    bool hasInside = false;
    bool hasOutside = false;
    /// The box around the surface, or around the part near the origin if it has no end.
    glm::vec3 center{0};
    glm::vec3 halfSize{1};

    std::vector<glm::vec3> surface;
    /// On the surface, and from a millionth to a thousandth of the size outside it.
    std::vector<glm::vec3> near;
    /// Anywhere in and around the box.
    std::vector<glm::vec3> around;

    bool hasSurface() const { return hasInside && hasOutside && !surface.empty(); }
    /// The longest side of the box.
    float size() const { return 2 * magnitude(halfSize); }
    /// A point in or around the box.
    glm::vec3 pointAround(SeededRandom& random) const { return center + (halfSize + size() / 4) * random.inCube(); }
};

/// Makes about `count` points of each kind. Half of them lie on axes and mirror planes, and those that are drawn from
/// outside to the surface gather on its edges and tips.
Survey surveyShape(ShapeProbe& probe, int count, SeededRandom& random);

} // namespace isograd
