#include "program/stage.h"

#include "base/warnings.h"
#include "program/vantage.h"
#include "scene/transform.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {
namespace {

/// A lamp beside the camera lights a place of which the sun reaches less than this.
constexpr float kLeastSunlit = 0.35F;

/// How far below a subject a floor that does not suit it goes, in sizes.
constexpr float kOutOfSight = 1e3F;

/// Rays that graze a solid find no inside either, so it takes this share of them to show that there is none.
constexpr float kMostHollow = 0.5F;
/// About where shaders stop their march, and about a pixel.
constexpr float kThicknessPerDepth = 1e-3F;

void setUnlessGiven(Scene& scene, const std::string& path, const std::vector<float>& numbers) {
    const auto touches = [&](const std::string& given) {
        return given.starts_with(path) || path.starts_with(given + ".");
    };
    const auto isItsType = [&](const std::string& given) { return given == path.substr(0, path.rfind('.')) + ".type"; };
    const bool isCommon = path.ends_with(".position") || path.ends_with(".target");
    if (std::ranges::none_of(scene.overriddenPaths, touches) &&
        (isCommon || std::ranges::none_of(scene.overriddenPaths, isItsType)))
        scene.set(path, numbers);
}

void place(Scene& scene, const std::string& path, glm::vec3 value) {
    setUnlessGiven(scene, path, {value.x, value.y, value.z});
}

void lowerFloor(Scene& scene, float height) {
    place(scene, "objects.floor.position", {0, height, 0});
}

void lookFrom(Scene& scene, const Vantage& vantage, const Aabb& subject) {
    const Transform transform = Transform::of(scene, scene.object("subject"));
    const glm::vec3 eye = transform.worldFromObject(vantage.position);
    const glm::vec3 target = transform.worldFromObject(vantage.position + vantage.depth * vantage.ahead);
    const float depth = glm::distance(eye, target);
    // A camera that is only tilted keeps the world's up, about which the viewer turns.
    const bool isLevel = std::abs(glm::cross(vantage.ahead, vantage.up).y) < 1e-3F && vantage.up.y > 0.05F;
    const bool suitsFloor = subject.isBounded() && eye.y > subject.low.y && vantage.up.y > 0.3F;
    lowerFloor(scene, suitsFloor ? subject.low.y : eye.y - kOutOfSight * depth);
    place(scene, "camera.position", eye);
    place(scene, "camera.target", target);
    place(scene, "camera.up", transform.rotation * (isLevel ? glm::vec3(0, 1, 0) : vantage.up));
    setUnlessGiven(scene, "camera.fov", {vantage.fov});
    setUnlessGiven(scene, "camera.mirrored", {vantage.isMirrored ? 1.0F : 0.0F});
    if (const float reach = depth * vantage.nearDepth / vantage.depth; vantage.sunlit < kLeastSunlit) {
        place(scene, "lights.lamp.position", eye);
        place(scene, "lights.lamp.intensity", glm::vec3(1.2F * reach * reach));
    }
}

bool isShaderStaged(const Scene& scene) {
    return scene.hasObject("subject") && std::ranges::count(scene.lights, "lamp", &Light::name) > 0 &&
           scene.isShader(*scene.object("subject").shape.layout);
}

std::optional<Vantage> vantageOfShader(const Scene& scene, FieldProbe& probe, const Aabb& subject) {
    const Record& sun = scene.lights.front().record;
    return findVantage(probe, scene.object("subject").shape,
                       sun.layout->hasFloats("direction", 3) ? scene.getFloat3(sun, "direction") : glm::vec3(0, 1, 0),
                       !subject.isBounded());
}

void thicken(Scene& scene, float depth) {
    const std::string path = "objects.subject.shape.addedThickness";
    const float before = scene.get(path)[0];
    setUnlessGiven(scene, path, {kThicknessPerDepth * depth});
    if (scene.get(path)[0] != before)
        warn(fmt::format("{}: much of its field never falls below zero, so it gets {} = {:.3g}", scene.file.string(),
                         path, scene.get(path)[0]));
}

} // namespace

void arrangeStage(Scene& scene, FieldProbe& probe, const std::function<Aabb()>& measure) {
    const Aabb subject = measure();
    if (const std::optional<Vantage> vantage =
            isShaderStaged(scene) ? vantageOfShader(scene, probe, subject) : std::nullopt) {
        if (vantage->hollow > kMostHollow)
            thicken(scene, vantage->depth);
        lookFrom(scene, *vantage, measure());
        return;
    }
    if (isShaderStaged(scene) && !subject.isBounded())
        warn(scene.file.string() + ": no place was found from which a surface can be seen. It may need another iTime, "
                                   "a channel's picture, or --function");
    const Aabb box = subject.isBounded() ? subject : Aabb{glm::vec3(-1), glm::vec3(1)};
    const float radius = std::max(glm::length(box.size()) / 2, 1e-6F);
    const bool hasFov = scene.camera.layout->field("fov") != nullptr;
    const float halfAngle = glm::radians(hasFov ? scene.getFloat(scene.camera, "fov") : 45) / 2;

    // A flat mesh must not vie with the floor.
    lowerFloor(scene, box.low.y - (scene.hasMeshObjects() ? 1e-3F * radius : 0));
    place(scene, "camera.target", box.center());
    place(scene, "camera.position",
          box.center() + glm::normalize(glm::vec3(0.5, 0.5, 1)) * radius / std::sin(halfAngle));
}

} // namespace isograd
