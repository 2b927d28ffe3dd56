// The camera and the handles that the mouse moves.

#include "viewer/model/gizmo.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/euler_angles.hpp>

using namespace isograd;

namespace {

bool isNear(glm::vec3 a, glm::vec3 b, float tolerance = 1e-4F) {
    return glm::distance(a, b) <= tolerance;
}

} // namespace

TEST_CASE("the eye orbits, pans, zooms and frames") {
    OrbitCamera eye{
        .position = {1, 2, 3}, .target = {0, 0.5F, 0}, .halfHeight = 1.5F, .isOrthographic = GENERATE(false, true)};
    const OrbitCamera start = eye;
    const HostRay ray = eye.rayThrough({0.3F, -0.6F});
    CHECK(isNear({eye.project(ray.origin + 2.0F * ray.direction), 0}, {0.3F, -0.6F, 0}));

    eye.orbit({0.4F, -0.1F});
    CHECK(eye.target == start.target);
    CHECK(glm::distance(eye.position, eye.target) == Approx(glm::distance(start.position, start.target)));
    CHECK(eye.project(glm::mix(start.target, start.position, 0.1F)).x > 0);

    eye.pan({0.2F, 0.3F});
    CHECK(isNear({eye.project(start.target), 0}, {0.2F, 0.3F, 0}));
    eye.zoom(0.5F);
    CHECK(isNear({eye.project(start.target), 0}, {0.4F, 0.6F, 0}));

    eye.fit({{4, 4, 4}, {6, 5, 7}}, 1.5F);
    float reach = 0;
    for (int corner = 0; corner < 8; ++corner)
        reach = std::max(reach, glm::length(eye.project({corner & 1 ? 6 : 4, corner & 2 ? 5 : 4, corner & 4 ? 7 : 4})));
    CHECK(reach > 0.8F);
    CHECK(reach <= 1);
}

TEST_CASE("handles follow the pointer") {
    const OrbitCamera eye{.position = {2, 3, 4}, .halfHeight = 2};
    const ItemPlacement placement{.position = {0.5F, 0, 0}};
    const auto gizmo = [&](Tool tool) { return Gizmo(tool, placement, eye, 0.3F); };
    const auto seen = [&](glm::vec3 offset) { return eye.project(glm::vec3(0.5F, 0, 0) + offset); };

    CHECK(gizmo(Tool::Move).handleAt(seen({})) == Gizmo::kCenter);
    CHECK(gizmo(Tool::Move).handleAt(seen({0, 0, 0.4F})) == 2);
    CHECK_FALSE(gizmo(Tool::Move).handleAt(seen({0, 0, 2})));
    CHECK(isNear(gizmo(Tool::Move).dragged(2, seen({0, 0, 0.4F}), seen({0, 0, 1.15F}), false), {0.5F, 0, 0.75F}));
    CHECK(isNear(gizmo(Tool::Move).dragged(0, seen({0.4F, 0, 0}), seen({0.73F, 0, 0}), true), {0.8F, 0, 0}));
    CHECK(isNear(gizmo(Tool::Rotate).dragged(1, seen({0, 0, 0.5F}), seen({0.5F, 0, -0.5F}), false), {0, 135, 0}));

    const std::vector<glm::vec2> upward = gizmo(Tool::Scale).outline(1);
    CHECK(isNear(gizmo(Tool::Scale).dragged(1, seen({}), upward.back(), false), {1, 2, 1}));
}

TEST_CASE("the angles of a rotation give that rotation back") {
    const glm::vec3 angles =
        GENERATE(glm::vec3(10, 20, 30), glm::vec3(-170, 130, 45), glm::vec3(25, 90, 40), glm::vec3(0, -90, 7));
    const auto rotationFor = [](glm::vec3 degrees) {
        const glm::vec3 radians = glm::radians(degrees);
        return glm::mat3(glm::eulerAngleZYX(radians.z, radians.y, radians.x));
    };
    const glm::mat3 rotation = rotationFor(angles);
    const glm::mat3 again = rotationFor(anglesOf(rotation));
    for (int axis = 0; axis < 3; ++axis)
        CHECK(isNear(again[axis], rotation[axis]));
}
