#pragma once

#include "io/dataset.h"
#include "scene/aabb.h"

namespace isograd {

/// What posed photographs tell of their object before any fit.
struct PhotoSurvey {
    /// All have masks or transparency, or will have if they are cut out of their backgrounds.
    bool hasOutlines = false;
    bool needsCuttingOut = false;
    /// Around what the outlines leave, or else around what most cameras see.
    Aabb box;
    /// Of the object's pixels.
    float brightness = 0;
    /// The width of a typical pixel at the object.
    float pixelSize = 0;
};

/// Reads each picture once. Throws an InputError if they have no object in common.
PhotoSurvey surveyPhotographs(const std::vector<Photograph>& photographs, const std::optional<Aabb>& givenBox);

} // namespace isograd
