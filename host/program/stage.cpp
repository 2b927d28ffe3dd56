#include "program/stage.h"

#include "compiler/catalog.h"
#include "program/vantage.h"
#include "scene/transform.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {
namespace {

/// A lamp beside the camera lights a place of which the sun reaches less than this.
constexpr float kLeastSunlit = 0.35F;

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

bool arrangeAroundVantage(Scene& scene, FieldProbe& probe) {
    const Object& subject = scene.object("subject");
    const Record& sun = scene.lights.front().record;
    const std::optional<Vantage> vantage =
        findVantage(probe, subject.shape,
                    sun.layout->hasFloats("direction", 3) ? scene.getFloat3(sun, "direction") : glm::vec3(0, 1, 0));
    if (!vantage)
        return false;
    const Transform transform = Transform::of(scene, subject);
    const auto inWorld = [&](glm::vec3 offset) {
        return transform.worldFromObject(vantage->position + vantage->depth * offset);
    };
    const glm::vec3 eye = inWorld(glm::vec3(0));
    const float depth = glm::distance(eye, inWorld(vantage->ahead));
    place(scene, "objects.floor.position", {0, eye.y - 1e3F * depth, 0});
    place(scene, "camera.position", eye);
    place(scene, "camera.target", inWorld(vantage->ahead));
    place(scene, "camera.up", transform.rotation * (glm::sign(transform.scale) * vantage->up));
    setUnlessGiven(scene, "camera.fov", {vantage->fov});
    if (vantage->sunlit < kLeastSunlit) {
        place(scene, "lights.lamp.position", eye);
        place(scene, "lights.lamp.intensity", glm::vec3(1.5F * depth * depth));
    }
    return true;
}

bool isShaderStaged(const Scene& scene) {
    return scene.hasObject("subject") && std::ranges::count(scene.lights, "lamp", &Light::name) > 0 &&
           scene.catalog->findBySlangName(scene.object("subject").shape.layout->structName)->attribute("FromShader") !=
               nullptr;
}

} // namespace

void arrangeStage(Scene& scene, const Aabb& subject, FieldProbe& probe) {
    if (!subject.isBounded() && isShaderStaged(scene) && arrangeAroundVantage(scene, probe))
        return;
    const Aabb box = subject.isBounded() ? subject : Aabb{glm::vec3(-1), glm::vec3(1)};
    const float radius = std::max(glm::length(box.size()) / 2, 1e-6F);
    const bool hasFov = scene.camera.layout->field("fov") != nullptr;
    const float halfAngle = glm::radians(hasFov ? scene.getFloat(scene.camera, "fov") : 45) / 2;

    // A flat mesh must not vie with the floor.
    place(scene, "objects.floor.position", {0, box.low.y - (scene.hasMeshObjects() ? 1e-3F * radius : 0), 0});
    place(scene, "camera.target", box.center());
    place(scene, "camera.position",
          box.center() + glm::normalize(glm::vec3(0.5, 0.5, 1)) * radius / std::sin(halfAngle));
}

} // namespace isograd
