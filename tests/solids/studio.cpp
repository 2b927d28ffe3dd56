#include "studio.h"

#include "io/load.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

namespace isograd::test {
namespace {

Scene sceneOf(const std::string& objects) {
    return loadScene(context().compiler(),
                     {sourcePath("tests/solids/scene.toml"), fmt::format(R"(
        modules = ["fields.slang"]
        render.size = [{0}, {0}]
        camera.type = "OrthographicCamera"
        [objects]
        {1})",
                                                                         Studio::kSide, objects)});
}

} // namespace

Studio::Studio(const std::string& objects)
    : program_(context(), sceneOf(objects)), mesher_(program_), gbuffer_(program_) {}

void Studio::replace(const std::string& objects) {
    REQUIRE(program_.adopt(sceneOf(objects)));
}

void Studio::show(const std::string& name, glm::vec3 position) {
    for (const Object& object : program_.scene().objects) {
        const glm::vec3 at = object.name == name ? position : glm::vec3(3e7F, 7e7F, 5e7F);
        program_.edit().set("objects." + object.name + ".position", {at.x, at.y, at.z});
    }
    program_.refresh();
    shown_ = name;
}

SceneMesh Studio::mesh(std::optional<int> resolution, std::optional<double> tolerance) {
    return mesher_.mesh({.object = shown_, .resolution = resolution, .tolerance = tolerance});
}

Studio::Rays Studio::look(glm::vec3 from, glm::vec3 at, float side) {
    program_.edit().set("camera.position", {from.x, from.y, from.z});
    program_.edit().set("camera.target", {at.x, at.y, at.z});
    program_.edit().set("camera.height", {side});
    program_.refresh();
    gbuffer_.render(View::of(program_));
    return {gbuffer_.download(Aov::Depth), gbuffer_.download(Aov::Normal)};
}

} // namespace isograd::test
