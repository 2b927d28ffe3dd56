#pragma once

#include "base/aabb.h"
#include "io/dataset.h"

namespace isograd {

/// What posed photographs tell of their object before any fit.
struct PhotoSurvey {
    /// Some have neither a mask nor transparency.
    bool needsCuttingOut = false;
    /// Around what the outlines leave.
    Aabb box;
    /// Of the object's pixels.
    float brightness = 0;
    /// The width of a typical pixel at the object.
    float pixelSize = 0;
};

/// Reads each picture once. Throws an InputError if one has no outline, or they have no object in common.
PhotoSurvey surveyPhotographs(const std::vector<Photograph>& photographs, const std::optional<Aabb>& givenBox);

} // namespace isograd
