#include "scene/value_scale.h"
#include "scene_support.h"

namespace isograd::test {
namespace {

constexpr SceneExtent kExtent{.middle = {1000, 0, 0}, .typicalSize = 2};

const std::string kFarScene = R"(
camera = { position = [1000, 3, 8], target = [1000, 0, 0] }
lights.key = { type = "PointLight", position = [1001, 40, 0] }
environment.color = 0.1
[objects.a]
position = [1000, 0, 0]
rotation = [0, 170, 0]
shape = { type = "Rotate", angles = [90, 0, 0], shape = { type = "Sphere", radius = 3 } }
)";

/// The large and the small change of the value at a path.
std::pair<double, float> changesOf(Scene scene, const std::string& path) {
    const Value value = scene.find(path);
    scene.fit.emplace().parameters = {value};
    return {largeChange(scene, value, kExtent), smallChange(scene, value, kExtent.typicalSize)};
}

} // namespace

TEST_CASE("built-in values have scales that do not depend on where the origin is") {
    const Scene scene = sceneFrom(kFarScene);
    const auto [path, large, small] = GENERATE(table<std::string, double, float>({
        {"objects.a.position.x", 2, 0.01F},
        {"objects.a.rotation", 25, 0.5F},
        {"objects.a.shape.angles.y", 25, 0.5F},
        {"objects.a.shape.shape.radius", 3, 0.03F},
        {"camera.position.x", 8, 0.01F},
        {"camera.target", 2.5, 0.01F},
        {"camera.fov", 45, 0.45F},
        {"lights.key.position", 40, 0.01F},
    }));
    CAPTURE(path);
    CHECK(changesOf(scene, path).first == large);
    CHECK(changesOf(scene, path).second == Approx(small));
    CHECK(isObjectPosition(scene, scene.find(path)) == (path == "objects.a.position.x"));
}

TEST_CASE("a user's field has its scale from its attributes, whatever its name") {
    const TempFolder folder;
    folder.write("marked.slang", R"(import isograd;
struct Marked : ISDF
{
    [Position] float3 hub = float3(50, 0, 0);
    [Rotation] float lean = 0;
    float3 position = float3(50, 0, 0);
    float rotation = 0;

    [Differentiable]
    float dist(float3 p) { return length(p - hub - position) - lean - rotation; }
}
)");
    const Scene scene = sceneFrom("modules = ['marked.slang']\nobjects.a.shape.type = 'Marked'", {}, folder / "a.toml");
    CHECK(changesOf(scene, "objects.a.shape.hub").second == Approx(0.01));
    CHECK(changesOf(scene, "objects.a.shape.position").second == Approx(0.5));
    CHECK(changesOf(scene, "objects.a.shape.lean") == std::pair(25.0, 0.5F));
    CHECK(changesOf(scene, "objects.a.shape.rotation").first == 1);
}

} // namespace isograd::test
