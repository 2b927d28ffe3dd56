#include "viewer/model/orbit_camera.h"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {

OrbitCamera OrbitCamera::of(const CameraPose& pose) {
    return {glm::make_vec3(pose.position.data()),
            glm::make_vec3(pose.target.data()),
            glm::make_vec3(pose.up.data()),
            pose.halfHeight,
            pose.isOrthographic,
            pose.isMirrored};
}

CameraPose OrbitCamera::pose() const {
    return {{position.x, position.y, position.z},
            {target.x, target.y, target.z},
            {up.x, up.y, up.z},
            halfHeight,
            isOrthographic,
            isMirrored};
}

glm::mat3 OrbitCamera::frame() const {
    const glm::vec3 back = glm::normalize(position - target);
    glm::vec3 right = glm::cross(glm::normalize(up), back);
    if (glm::dot(right, right) < 1e-10F)
        right =
            glm::cross(std::abs(back.z) < 0.9F ? glm::vec3(0, std::abs(back.x), -back.y) : glm::vec3(0, 1, 0), back);
    right = glm::normalize(right);
    return {isMirrored ? -right : right, glm::cross(back, right), back};
}

float OrbitCamera::filmUnitAt(glm::vec3 point) const {
    const glm::vec3 ahead = target - position;
    return isOrthographic ? halfHeight : halfHeight * glm::dot(point - position, ahead) / glm::dot(ahead, ahead);
}

glm::vec2 OrbitCamera::project(glm::vec3 point) const {
    return glm::vec2((point - position) * frame()) / filmUnitAt(point);
}

HostRay OrbitCamera::rayThrough(glm::vec2 film) const {
    const glm::vec3 across = frame() * glm::vec3(film * halfHeight, 0);
    if (isOrthographic)
        return {position + across, -frame()[2]};
    return {position, glm::normalize(target + across - position)};
}

void OrbitCamera::orbit(glm::vec2 drag) {
    constexpr float kRadiansPerFilmUnit = 2;
    // Short of the poles, where the picture would spin.
    constexpr float kLeastAngle = 0.02F;
    const glm::vec3 axis = glm::normalize(up);
    const float fromPole = std::acos(std::clamp(glm::dot(frame()[2], axis), -1.0F, 1.0F));
    const float wanted =
        std::clamp(fromPole + kRadiansPerFilmUnit * drag.y, kLeastAngle, glm::pi<float>() - kLeastAngle);
    const float hand = isMirrored ? -1 : 1;
    position = target + glm::angleAxis(-hand * kRadiansPerFilmUnit * drag.x, axis) *
                            (glm::angleAxis(wanted - fromPole, hand * frame()[0]) * (position - target));
}

void OrbitCamera::pan(glm::vec2 drag) {
    const glm::vec3 shift = frame() * glm::vec3(-drag * halfHeight, 0);
    position += shift;
    target += shift;
}

void OrbitCamera::zoom(float factor) {
    // Any nearer, and rounding would put the camera at its target.
    const float least = std::max(1e-4F * glm::length(target), 1e-6F);
    factor = std::clamp(halfHeight * factor, least, 1e8F) / halfHeight;
    halfHeight *= factor;
    // Parallel rays see the same from anywhere, and would start inside things if they came nearer.
    if (!isOrthographic)
        position = target + (position - target) * factor;
}

void OrbitCamera::fit(const BoundingBox& box, float aspect) {
    const glm::vec3 low = glm::make_vec3(box.low.data());
    const glm::vec3 high = glm::make_vec3(box.high.data());
    position += (low + high) / 2.0F - target;
    target = (low + high) / 2.0F;
    const float radius = glm::distance(low, high) / 2;
    const float tangent = isOrthographic ? 0 : halfHeight / glm::distance(position, target);
    zoom(radius * std::hypot(1 / std::min(aspect, 1.0F), tangent) / halfHeight);
    if (glm::distance(position, target) < radius)
        position = target + 2 * radius * frame()[2];
}

} // namespace isograd
