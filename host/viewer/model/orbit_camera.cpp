#include "viewer/model/orbit_camera.h"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace isograd {
namespace {

bool hasFloats(const Record& record, std::string_view name, uint32_t count) {
    const Field* field = record.layout->field(name);
    return field != nullptr && field->kind == FieldKind::Float && field->words() == count;
}

} // namespace

std::optional<OrbitCamera> OrbitCamera::of(const Scene& scene, const Record& camera) {
    if (!hasFloats(camera, "position", 3) || !hasFloats(camera, "target", 3))
        return std::nullopt;
    OrbitCamera eye{scene.getFloat3(camera, "position"), scene.getFloat3(camera, "target")};
    if (hasFloats(camera, "up", 3))
        eye.up = scene.getFloat3(camera, "up");
    if (eye.position == eye.target || eye.up == glm::vec3(0))
        return std::nullopt;
    const bool hasFov = hasFloats(camera, "fov", 1);
    eye.isOrthographic = !hasFov && hasFloats(camera, "height", 1);
    const float halfAngle = glm::radians(hasFov ? scene.getFloat(camera, "fov") : 45) / 2;
    eye.halfHeight = eye.isOrthographic ? scene.getFloat(camera, "height") / 2
                                        : glm::distance(eye.position, eye.target) * std::tan(halfAngle);
    return eye;
}

std::vector<std::pair<std::string, std::vector<float>>> OrbitCamera::fields() const {
    std::vector<std::pair<std::string, std::vector<float>>> all = {{"position", {position.x, position.y, position.z}},
                                                                   {"target", {target.x, target.y, target.z}}};
    if (isOrthographic)
        all.push_back({"height", {2 * halfHeight}});
    return all;
}

glm::mat3 OrbitCamera::frame() const {
    const glm::vec3 back = glm::normalize(position - target);
    glm::vec3 right = glm::cross(glm::normalize(up), back);
    if (glm::dot(right, right) < 1e-10F)
        right =
            glm::cross(std::abs(back.z) < 0.9F ? glm::vec3(0, std::abs(back.x), -back.y) : glm::vec3(0, 1, 0), back);
    right = glm::normalize(right);
    return {right, glm::cross(back, right), back};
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
    position = target + glm::angleAxis(-kRadiansPerFilmUnit * drag.x, axis) *
                            (glm::angleAxis(wanted - fromPole, frame()[0]) * (position - target));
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

void OrbitCamera::fit(const Aabb& box, float aspect) {
    if (!box.isBounded())
        return;
    position += box.center() - target;
    target = box.center();
    const float radius = glm::length(box.size()) / 2;
    const float tangent = isOrthographic ? 0 : halfHeight / glm::distance(position, target);
    zoom(radius * std::hypot(1 / std::min(aspect, 1.0F), tangent) / halfHeight);
    if (glm::distance(position, target) < radius)
        position = target + 2 * radius * frame()[2];
}

} // namespace isograd
