#include "compiler/catalog.h"
#include "inspection.h"
#include "io/load.h"
#include "isograd/error.h"
#include "mesh/mesher.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <glm/gtx/euler_angles.hpp>

#include <numbers>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

namespace {

constexpr double kPi = std::numbers::pi;

constexpr const char* kScene = R"(
[objects.floor]
shape = { type = "Plane" }

[objects.ring]
shape = { type = "Torus", major = 1, minor = 0.25 }
position = [5, 3, 0]
rotation = [0, 45, 10]

[objects.brick]
shape = { type = "Box", size = [1, 0.6, 0.8] }
position = [-2, 3, 1]
rotation = [20, 35, 50]

[objects.egg]
shape = { type = "Sphere", radius = 0.5 }
scale = [1, -2, 1.5]

[objects.nothing]
shape = { type = "Difference", a = { type = "Sphere", radius = 0.5 }, b = { type = "Sphere", radius = 1 } }
)";

Scene sceneFrom(const std::string& text) {
    return loadScene(context().compiler(), {.file = sourcePath("examples/test.toml"), .text = text});
}

} // namespace

// One test, so that its kernels are made once.
TEST_CASE("A scene is meshed on the device, in world space") {
    Program program(context(), sceneFrom(kScene));
    Mesher mesher(program);
    const double ringVolume = 2 * kPi * kPi * 0.25 * 0.25;
    const double eggVolume = 4 * kPi / 3 * 0.125 * 3;

    const SceneMesh ring = mesher.mesh({.object = "ring"});
    CHECK(firstDefect(ring.mesh) == "none");
    CHECK(eulerCharacteristic(ring.mesh) == 0);
    CHECK(ring.mesh.volume() == Approx(ringVolume).epsilon(0.002));
    CHECK(largest(ring.mesh.bounds().size()) / ring.cellSize == Approx(128).margin(0.5));

    const SceneMesh brick = mesher.mesh({.object = "brick"});
    CHECK(firstDefect(brick.mesh) == "none");
    const glm::mat3 rotation = glm::eulerAngleZYX(glm::radians(50.0F), glm::radians(35.0F), glm::radians(20.0F));
    for (int k = 0; k < 8; ++k) {
        const glm::vec3 corner = glm::vec3(1, 0.6, 0.8) * (glm::vec3(k % 2, k / 2 % 2, k / 4) - 0.5F);
        CHECK(distanceToNearestVertex(brick.mesh, glm::vec3(-2, 3, 1) + rotation * corner) < 0.1 * brick.cellSize);
    }

    const SceneMesh all = mesher.mesh({});
    CHECK(firstDefect(all.mesh) == "none");
    CHECK(all.mesh.volume() == Approx(ringVolume + 0.48 + eggVolume).epsilon(0.002));
    CHECK(all.endless == std::vector<std::string>{"floor"});

    // The floor and the egg that is half sunk in it become one solid.
    const SceneMesh cut = mesher.mesh({.bounds = Aabb{{-1, -1.5F, -1}, {1, 1.5F, 1}}, .resolution = 48});
    CHECK(firstDefect(cut.mesh) == "none");
    CHECK(eulerCharacteristic(cut.mesh) == 2);
    CHECK(cut.mesh.volume() == Approx(6 + eggVolume / 2).epsilon(0.001));

    CHECK_THROWS_WITH(mesher.mesh({.object = "floor"}),
                      Contains("objects.floor") && Contains("endless") && Contains("--bounds"));
    CHECK_THROWS_WITH(mesher.mesh({.object = "nothing"}), Contains("objects.nothing") && Contains("empty"));
    CHECK_THROWS_WITH(mesher.mesh({.object = "ring", .bounds = Aabb{glm::vec3(0), glm::vec3(1)}}),
                      Contains("within the bounds"));
    CHECK_THROWS_WITH(mesher.mesh({.object = "rign"}), Contains("'ring'"));
    CHECK_THROWS_AS(mesher.mesh({.bounds = Aabb{glm::vec3(1), glm::vec3(0)}}), InputError);
    CHECK_THROWS_AS(mesher.mesh({.resolution = kMaxMeshResolution + 1}), InputError);
}

TEST_CASE("Every built-in shape and showpiece gives a closed manifold") {
    std::string text = "modules = ['gear.slang', 'octopus.slang', 'sponge.slang']\n";
    const Scene bare = sceneFrom(text);
    for (const TypeInfo* type : bare.catalog->ofKind(TypeKind::Shape))
        if (type->parameters.empty() && type->name != "Mesh")
            text +=
                fmt::format("objects.{0} = {{ shape = {{ type = '{0}' }}, rotation = [10, 20, 30] }}\n", type->name);
    Program program(context(), sceneFrom(text));
    REQUIRE(program.objects().size() > 25);

    Mesher mesher(program);
    for (std::size_t i = 0; i < program.objects().size(); ++i) {
        MesherOptions options{.object = program.scene().objects[i].name, .resolution = 32, .normals = i % 2 == 0};
        if (program.objects()[i].worldBox.isEndless())
            options.bounds = Aabb{glm::vec3(-0.5F), glm::vec3(0.5F)};
        INFO(*options.object);
        const Mesh mesh = mesher.mesh(options).mesh;
        CHECK(firstDefect(mesh) == "none");
        CHECK(mesh.volume() > 0);
    }
}
