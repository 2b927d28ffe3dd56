#include "program/stage.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {

void arrangeStage(Scene& scene, const Aabb& subject) {
    const auto place = [&](const std::string& path, glm::vec3 value) {
        const auto touches = [&](const std::string& given) {
            return given.starts_with(path) || path.starts_with(given + ".");
        };
        if (std::ranges::none_of(scene.overriddenPaths, touches))
            scene.set(path, {value.x, value.y, value.z});
    };
    const Aabb box = subject.isBounded() ? subject : Aabb{glm::vec3(-1), glm::vec3(1)};
    const float radius = std::max(glm::length(box.size()) / 2, 1e-6F);
    const bool hasFov = scene.camera.layout->field("fov") != nullptr;
    const float halfAngle = glm::radians(hasFov ? scene.getFloat(scene.camera, "fov") : 45) / 2;

    // A flat mesh must not vie with the floor.
    place("objects.floor.position", {0, box.low.y - (scene.hasMeshObjects() ? 1e-3F * radius : 0), 0});
    place("camera.target", box.center());
    place("camera.position", box.center() + glm::normalize(glm::vec3(0.5, 0.5, 1)) * radius / std::sin(halfAngle));
}

} // namespace isograd
