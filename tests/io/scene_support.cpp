#include "scene_support.h"

#include "io/overrides.h"
#include "io/read.h"
#include "isograd/error.h"

namespace isograd::test {

Scene sceneFrom(const SceneSource& source) {
    return readScene(source, [](const std::vector<std::filesystem::path>& modules) {
        static const Catalog library = context().compiler().reflect();
        return modules.empty() ? library : context().compiler().reflect(modules);
    });
}

Scene sceneFrom(const std::string& text, const std::vector<std::string>& overrides, const std::filesystem::path& file) {
    SceneSource source{file, text};
    for (const std::string& override : overrides)
        source.overrides.push_back(parseOverride(override));
    return sceneFrom(source);
}

std::string errorFrom(const std::string& text, const std::vector<std::string>& overrides,
                      const std::filesystem::path& file) {
    try {
        sceneFrom(text, overrides, file);
        return "no error";
    } catch (const InputError& error) {
        return error.what();
    }
}

Numbers numbersAt(const Scene& scene, std::string_view path) {
    const std::span<const float> numbers = scene.get(path);
    return {numbers.begin(), numbers.end()};
}

std::map<std::string, Numbers> allNumbers(const Scene& scene) {
    std::map<std::string, Numbers> numbers;
    for (const Value& value : scene.valuesUnder(""))
        numbers[value.path] = {scene.get(value).begin(), scene.get(value).end()};
    return numbers;
}

const char* const kRichScene = R"(# A comment at the top.
format = 1
environment.type = "GradientSky" # dotted keys
environment.top = [0.5, 0.7, 1.0]

[render]
size = [64, 48]   # small
integrator = "path"

[camera]
position = [0, 1.50, 3]
target = [
    0,   # x
    0.5, # y
    0,
]

[lights]
key = { type = "PointLight", position = [2, 3, 2], intensity = 30 }
sun = {type="SunLight",direction=[1,1,0]}

[materials.tiles]
type = "Diffuse"
color = { type = "Checker", even = 0.9, odd = [0.1, 0.2, 0.3], size = 0.5 }

# The ground.
[objects.floor]
shape = { type = "Plane" }
material = 'tiles'

[objects."größe ball.1"]
  scale = 2
  shape.type = "Sphere"
  shape.radius = 0.25 # a = [1, "#"]
  material = { type = "Metal", roughness = 0.3, emission = [1, 2, 3] }

[objects.blob.shape]
type = "SmoothUnion"
radius = 1e-1
a = { type = "Sphere" }
b = { type = "Extrude", profile = { type = "Polygon", points = [[0, 0], [1, 0], [0, 1]] } }

[objects.many]
material = "tiles"
shape.type = "Union"

[[objects.many.shape.parts]]
type = "Torus"
major = 2

[[objects.many.shape.parts]]
type = "Translate"
offset = [1, 2, 3]

[objects.many.shape.parts.shape]
type = "Intersection"
parts = [{ type = "Sphere", radius = 3 }, { type = "Box" }]

[fit]
parameters = ["objects.floor.material.color.odd", "objects.many.material.color.odd.g", "camera.fov"]

[[fit.views]]
image = "front.exr"

[[fit.views]]
image = "side.exr"
mask = "masks/side.png"
camera = { position = [3, 1, 0] }

[[animation.tracks]]
path = "lights.key.position"
orbit = { center = [0, 0, 2], period = 4 }
)";

} // namespace isograd::test
