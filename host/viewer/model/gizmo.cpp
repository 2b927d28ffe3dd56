#include "viewer/model/gizmo.h"

#include "viewer/model/helpers.h"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// These three are shares of a handle's length.
constexpr float kCenterRadius = 0.18F;
constexpr float kGrabDistance = 0.1F;
constexpr float kFinestMove = 0.02F;
constexpr int kRingSegments = 64;

float distanceToSegment(glm::vec2 point, glm::vec2 from, glm::vec2 to) {
    const glm::vec2 line = to - from;
    const float share = std::clamp(glm::dot(point - from, line) / std::max(glm::dot(line, line), 1e-20F), 0.0F, 1.0F);
    return glm::distance(point, from + share * line);
}

} // namespace

Gizmo::Gizmo(Tool tool, const ItemPlacement& placement, const OrbitCamera& eye, float size)
    : tool_(tool), position_(glm::make_vec3(placement.position.data())),
      rotation_(glm::make_vec3(placement.axes[0].data()), glm::make_vec3(placement.axes[1].data()),
                glm::make_vec3(placement.axes[2].data())),
      scale_(glm::make_vec3(placement.scale.data())), eye_(eye), size_(size),
      length_(size * eye.filmUnitAt(position_)) {}

glm::vec3 Gizmo::axis(int handle) const {
    return tool_ == Tool::Scale ? rotation_[handle] : glm::mat3(1)[handle];
}

std::vector<glm::vec2> Gizmo::outline(int handle) const {
    if (length_ <= 0)
        return {};
    const auto at = [&](glm::vec3 offset) { return eye_.project(position_ + length_ * offset); };
    if (handle == kCenter)
        return tool_ == Tool::Rotate ? std::vector<glm::vec2>() : std::vector{at(glm::vec3(0))};
    if (tool_ != Tool::Rotate) {
        if (glm::distance(at(glm::vec3(0)), at(axis(handle))) < 1.5F * kCenterRadius * size_)
            return {};
        return {at(kCenterRadius * axis(handle)), at(axis(handle))};
    }
    std::vector<glm::vec2> ring;
    for (int i = 0; i <= kRingSegments; ++i) {
        const float angle = glm::two_pi<float>() * static_cast<float>(i) / kRingSegments;
        ring.push_back(at(std::cos(angle) * axis((handle + 1) % 3) + std::sin(angle) * axis((handle + 2) % 3)));
    }
    return ring;
}

std::optional<int> Gizmo::handleAt(glm::vec2 point) const {
    if (const auto center = outline(kCenter);
        !center.empty() && glm::distance(center[0], point) < kCenterRadius * size_)
        return kCenter;
    std::optional<int> nearest;
    float least = kGrabDistance * size_;
    for (int handle = 0; handle < kCenter; ++handle) {
        const std::vector<glm::vec2> line = outline(handle);
        for (size_t i = 1; i < line.size(); ++i)
            if (const float distance = distanceToSegment(point, line[i - 1], line[i]); distance < least) {
                least = distance;
                nearest = handle;
            }
    }
    return nearest;
}

std::string Gizmo::field() const {
    return tool_ == Tool::Move ? "position" : tool_ == Tool::Rotate ? "rotation" : "scale";
}

glm::vec3 Gizmo::dragged(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const {
    if (tool_ == Tool::Move)
        return moved(handle, from, to, snaps);
    return tool_ == Tool::Rotate ? rotated(handle, from, to, snaps) : scaled(handle, from, to, snaps);
}

float Gizmo::along(int handle, glm::vec2 point) const {
    const HostRay ray = eye_.rayThrough(point);
    const glm::vec3 across = axis(handle) - glm::dot(axis(handle), ray.direction) * ray.direction;
    // Towards the axis's vanishing point the distance would have no bound.
    return glm::dot(ray.origin - position_, across) / std::max(glm::dot(across, across), 0.01F);
}

glm::vec3 Gizmo::moved(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const {
    const glm::vec3 shift = handle == kCenter ? eye_.frame() * glm::vec3((to - from) * (length_ / size_), 0)
                                              : axis(handle) * (along(handle, to) - along(handle, from));
    glm::vec3 position = position_;
    for (int i = 0; i < 3; ++i)
        if (shift[i] != 0)
            position[i] = tidy(position[i] + shift[i], snaps ? length_ : kFinestMove * length_);
    return position;
}

glm::vec3 Gizmo::rotated(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const {
    const auto onRingPlane = [&](glm::vec2 point) {
        const HostRay ray = eye_.rayThrough(point);
        const glm::vec3 start = ray.origin - position_;
        return start - ray.direction * (start[handle] / ray.direction[handle]);
    };
    const glm::vec3 heading = eye_.rayThrough(from).direction;
    float angle = 0;
    if (std::abs(heading[handle]) > 0.2F && heading[handle] * eye_.rayThrough(to).direction[handle] > 0) {
        const glm::vec3 a = onRingPlane(from);
        const glm::vec3 b = onRingPlane(to);
        angle = std::atan2(glm::cross(a, b)[handle], glm::dot(a, b));
    } else {
        // A ring that is seen on edge rolls like a wheel under the pointer.
        angle = glm::dot(to - from, glm::vec2(glm::cross(heading, axis(handle)) * eye_.frame())) / size_;
    }
    const float step = glm::radians(snaps ? 15.0F : 0.5F);
    const glm::mat3 turn = glm::mat3_cast(glm::angleAxis(std::round(angle / step) * step, axis(handle)));
    const glm::vec3 angles = anglesOf(turn * rotation_);
    return {tidy(angles.x, 0.02F), tidy(angles.y, 0.02F), tidy(angles.z, 0.02F)};
}

glm::vec3 Gizmo::scaled(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const {
    const float doublings = handle == kCenter ? glm::dot(to - from, glm::vec2(0.7F)) / size_
                                              : (along(handle, to) - along(handle, from)) / length_;
    glm::vec3 scale = scale_;
    for (int i = 0; i < 3; ++i)
        if (handle == kCenter || handle == i) {
            scale[i] *= std::exp2(std::clamp(doublings, -10.0F, 10.0F));
            scale[i] = tidy(scale[i], scale[i] * (snaps ? 0.5F : 0.02F));
        }
    return scale;
}

glm::vec3 anglesOf(const glm::mat3& rotation) {
    const float cosineY = std::hypot(rotation[0].x, rotation[0].y);
    const float y = std::atan2(-rotation[0].z, cosineY);
    if (cosineY < 1e-4F) // x and z then turn about one line.
        return glm::degrees(glm::vec3(std::atan2(-rotation[2].y, rotation[1].y), y, 0));
    const glm::vec3 angles =
        glm::degrees(glm::vec3(std::atan2(rotation[1].z, rotation[2].z), y, std::atan2(rotation[0].y, rotation[0].x)));
    // The same rotation has a second set of angles. [0, 120, 0] reads better than [180, 60, 180].
    const glm::vec3 other =
        glm::vec3(1, -1, 1) * (angles - glm::mix(glm::vec3(180), glm::vec3(-180), glm::lessThan(angles, glm::vec3(0))));
    return glm::length(other) < glm::length(angles) ? other : angles;
}

} // namespace isograd
