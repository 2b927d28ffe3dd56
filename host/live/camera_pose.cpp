#include "live/camera_pose.h"

#include "base/vectors.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {

std::optional<CameraPose> cameraPoseOf(const Scene& scene) {
    const Record& camera = scene.camera;
    if (!camera.layout->hasFloats("position", 3) || !camera.layout->hasFloats("target", 3))
        return std::nullopt;
    const glm::vec3 position = scene.getFloat3(camera, "position");
    const glm::vec3 target = scene.getFloat3(camera, "target");
    CameraPose pose{toFloat3(position), toFloat3(target)};
    if (camera.layout->hasFloats("up", 3))
        pose.up = toFloat3(scene.getFloat3(camera, "up"));
    if (position == target || pose.up == Float3{})
        return std::nullopt;
    const bool hasFov = camera.layout->hasFloats("fov", 1);
    pose.isOrthographic = !hasFov && camera.layout->hasFloats("height", 1);
    pose.isMirrored = camera.layout->field("mirrored") != nullptr && scene.getFloat(camera, "mirrored") != 0;
    const float halfAngle = glm::radians(hasFov ? scene.getFloat(camera, "fov") : 45) / 2;
    pose.halfHeight = pose.isOrthographic ? scene.getFloat(camera, "height") / 2
                                          : glm::distance(position, target) * std::tan(halfAngle);
    return pose;
}

std::vector<std::pair<std::string, std::vector<float>>> cameraFieldsOf(const CameraPose& pose) {
    std::vector<std::pair<std::string, std::vector<float>>> all = {
        {"camera.position", {pose.position.begin(), pose.position.end()}},
        {"camera.target", {pose.target.begin(), pose.target.end()}}};
    if (pose.isOrthographic)
        all.push_back({"camera.height", {2 * pose.halfHeight}});
    return all;
}

} // namespace isograd
