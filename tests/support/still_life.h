#pragma once

#include "isograd/scene_source.h"
#include "scene/scene.h"

namespace isograd::test {

/// A ball, a marched blob and a mirror on a checkered floor, under a sun and a sky. Many tests vary this one
/// scene, since other types would need other kernels.
inline SceneSource stillLife(const std::vector<Override>& overrides = {}, const std::string& more = {}) {
    return {"still_life.toml", R"(# A still life.
render = { size = [48, 32], integrator = "path", bounces = 3, samples = 256 }
camera = { position = [0.4, 2.6, 4], target = [0, 0.35, 0], fov = 28 }
environment.color = [0.3, 0.33, 0.4]
lights.sun = { type = "SunLight", direction = [0.5, 1, 0.4], irradiance = 2 }

[objects.floor]
shape.type = "Plane"
material.color = { type = "Checker", even = 0.6, odd = 0.4, size = 0.9 }

[objects.ball]
position = [-0.9, 0.6, 0.2]  # In front.
shape = { type = "Sphere", radius = 0.45 }
material.color = [0.8, 0.25, 0.15]

[objects.blob]
position = [0.8, 0.4, 0.2]
rotation = [0, 25, 0]
material = { type = "Metal", color = [0.3, 0.5, 0.8], roughness = 0.6 }
shape = { type = "SmoothUnion", radius = 0.15, a = { type = "Box", size = [0.9, 0.3, 0.6] }, b = { type = "Sphere", radius = 0.33 } }
)" + more,
            overrides};
}

} // namespace isograd::test
