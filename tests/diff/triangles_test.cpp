#include "diff/trial.h"
#include "io/mesh_sources.h"
#include "support/meshes.h"

#include <fmt/format.h>

namespace isograd::test {

TEST_CASE("a mesh's pose and material have derivatives, faceted or smooth") {
    // A ball of 1 cell is a cube.
    const auto [cells, isSmooth, key] =
        GENERATE(std::tuple(3, false, "position.x"), std::tuple(1, false, "rotation.z"), std::tuple(3, true, "scale.y"),
                 std::tuple(3, true, "material.color.g"));
    const auto ball = holdMesh(ballMesh(cells));
    const SceneSource source{"egg.toml", fmt::format(R"(
        render = {{ size = [48, 32], integrator = "path", bounces = 1 }}
        camera = {{ position = [0, 2.5, 4], target = [0.2, 0.5, 0], fov = 22 }}
        environment.color = 0.2
        lights.sun = {{ type = "SunLight", direction = [-0.6, 1, 0.5], irradiance = 3 }}
        objects.floor.shape.type = "Plane"
        [objects.egg]
        shape = {{ type = "Mesh", file = "{}", smooth = {} }}
        position = [0, 0.7, 0]
        rotation = [0, 20, 30]
        scale = [0.7, 0.4, 0.4]
        material.color = [0.9, 0.6, 0.2])",
                                                     nameOfHeld(*ball), isSmooth)};
    // A turn's gains and losses nearly cancel in each block, so at 512 samples both sides would be 8% noise.
    const uint32_t samples = cells == 1 ? 8192 : 512;
    CHECK(Trial(source, std::string("objects.egg.") + key, samples).error() < kEdgeLimit);
}

} // namespace isograd::test
