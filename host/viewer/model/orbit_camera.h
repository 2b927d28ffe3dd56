#pragma once

#include "isograd/view_settings.h"

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace isograd {

struct HostRay {
    glm::vec3 origin{0};
    glm::vec3 direction{0};
};

/// Moves a CameraPose, and projects handles onto its picture. Points of the picture are on the film,
/// as in isograd/camera.slang: 0 at the centre, x to the right, and y = 1 at the top edge.
struct OrbitCamera {
    glm::vec3 position{0, 0, 1};
    glm::vec3 target{0};
    glm::vec3 up{0, 1, 0};
    /// Half the height of the picture at the target.
    float halfHeight = 1;
    bool isOrthographic = false;
    bool isMirrored = false;

    static OrbitCamera of(const CameraPose& pose);
    CameraPose pose() const;

    /// Its columns are right, up the picture, and backwards.
    glm::mat3 frame() const;
    /// The length that spans one unit of the film at a point. It is not positive behind the camera.
    float filmUnitAt(glm::vec3 point) const;
    glm::vec2 project(glm::vec3 point) const;
    HostRay rayThrough(glm::vec2 film) const;

    /// Each of these makes the scene seem to follow a drag across the film.
    void orbit(glm::vec2 drag);
    void pan(glm::vec2 drag);
    /// Multiplies the distance to the target.
    void zoom(float factor);
    /// Fills a picture that is `aspect` times as wide as high with the box.
    void fit(const BoundingBox& box, float aspect);
};

} // namespace isograd
