#pragma once

#include "program/field_probe.h"

namespace isograd {

/// What sampling has shown of a field.
struct FieldSurvey {
    /// Holds the points that were found inside the solid, within the surveyed box or not.
    Aabb seen;
    /// The most that the field differs from zero, for each unit of distance from a point of the surface. 0 if no
    /// surface was found in the box.
    float slope = 0;
    /// The median length of its gradient on the surface.
    float usualSlope = 0;
    /// It touches zero where there is no solid, as on a cut that is flush with a face.
    bool hasSkins = false;
};

/// Walks to each shape's surface, from points in its box and at every scale around its origin, and looks around from
/// there. A box may be wrong, empty or open. The same shapes give the same result.
std::vector<FieldSurvey> surveyFields(FieldProbe& probe, std::span<const ShapeBox> boxes);

} // namespace isograd
