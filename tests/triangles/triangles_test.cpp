// Meshes on the device, through the public headers. Tests share their scenes' types, and so their kernels.

#include "base/sampling.h"
#include "io/mesh_sources.h"
#include "isograd/isograd.h"
#include "support/engine.h"
#include "support/meshes.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include <numeric>

namespace isograd::test {
namespace {

/// Names a mesh for the rest of the run.
std::string held(Mesh mesh) {
    static std::vector<std::shared_ptr<const HashedMesh>> all;
    return nameOfHeld(*all.emplace_back(holdMesh(std::move(mesh))));
}

/// The first object is a `Box` and the second the same as a mesh. Both are out of sight.
LoadedScene& twins() {
    static auto* scene = new LoadedScene(LoadedScene::fromText(engine(),
                                                               fmt::format(R"(
        render = {{ size = [24, 18], integrator = "path", samples = 128, bounces = 8 }}
        camera = {{ position = [2, 3, 5], target = [0, 1, 0], fov = 40 }}
        environment = {{ type = "GradientSky", top = [0.3, 0.4, 0.6], bottom = 0.1 }}
        [materials]
        matte = {{ type = "Diffuse", color = [0.8, 0.5, 0.3], emission = 0 }}
        glass = {{ type = "Glass", absorption = [0.5, 0.1, 0] }}
        [objects]
        floor = {{ shape.type = "Plane", material.type = "Diffuse" }}
        a = {{ shape = {{ type = "Box", size = 2 }}, position = [0, -50, 0], material = "matte" }}
        b = {{ shape = {{ type = "Mesh", file = "{}" }}, position = [0, -50, 0], material = "matte" }}
        c = {{ shape.type = "Box", position = [0, -60, 0], material = "glass" }})",
                                                                           held(cubeMesh(3))),
                                                               "twins.toml"));
    static const LoadedScene::Snapshot start = [] {
        scene->replace("render.caustics", "false");
        return scene->snapshot();
    }();
    scene->restore(start);
    return *scene;
}

double meanOf(const Pixels& picture) {
    return std::accumulate(picture.values.begin(), picture.values.end(), 0.0) /
           static_cast<double>(picture.values.size());
}

/// The mean difference between the pictures of the two twins, over their mean.
double twinsDiffer(LoadedScene& scene, const std::string& material, const std::vector<double>& scale) {
    std::vector<Pixels> pictures;
    for (const std::string object : {"objects.a", "objects.b"}) {
        scene.replace(object + ".material", material);
        scene.set(object + ".position", {0, 1.2, 0});
        scene.set(object + ".rotation", {10, 30, 0});
        scene.set(object + ".scale", scale);
        pictures.push_back(scene.render());
        scene.set(object + ".position.y", -50);
    }
    const double mean = meanOf(pictures[0]);
    for (size_t i = 0; i < pictures[0].values.size(); ++i)
        pictures[0].values[i] = std::abs(pictures[0].values[i] - pictures[1].values[i]);
    return meanOf(pictures[0]) / mean;
}

double boxDistanceOf(glm::vec3 p, glm::vec3 center, glm::vec3 half) {
    const glm::vec3 q = glm::abs(p - center) - half;
    return glm::length(glm::max(q, 0.0F)) + std::min(largest(q), 0.0F);
}

} // namespace

TEST_CASE("a mesh of a box looks as the box does, when matte, glowing or glass") {
    CHECK(twinsDiffer(twins(), "matte", {1, 0.7, -0.5}) < 0.02);
    LoadedScene& glowing = twins();
    glowing.set("materials.matte.emission", 2);
    CHECK(twinsDiffer(glowing, "matte", {0.5}) < 0.02);
    CHECK(twinsDiffer(twins(), "glass", {1, 0.7, 0.5}) < 0.03);

    // Light must enter and leave it once, whatever faces the file has.
    LoadedScene& faulty = twins();
    const Mesh open = flipped(without(cubeMesh(2), [](glm::dvec3 p) { return p.z == 1; }), 5);
    faulty.replace("objects.b.shape.file", held(joined(open, boxMesh(glm::vec3(-0.5F), glm::vec3(0.5F)))));
    CHECK(twinsDiffer(faulty, "glass", {1, 0.7, 0.5}) < 0.03);
}

TEST_CASE("no ray slips through a closed mesh, and a smooth one loses no light") {
    LoadedScene& scene = twins();
    scene.replace("objects.b.shape.file", held(ballMesh(16)));
    scene.set("objects.floor.position.y", -10);
    scene.set("objects.floor.material.color", 1);
    scene.set("materials.matte.color", 1);
    scene.set("environment.top", 1);
    scene.set("environment.bottom", 1);
    scene.set("objects.b.position", 0);
    scene.set("objects.b.scale", 0.25);
    // From its middle, all these rays pass within rounding of a vertex, and then of an edge.
    scene.set("camera.position", 0);
    scene.set("camera.fov", 0.001);
    for (const std::vector<double>& target : {std::vector<double>{1, 1, 1}, {0, 0, 1}, {1, 0.3, 1}}) {
        scene.set("camera.target", target);
        CHECK(meanOf(scene.render({.sampling = {.samples = 2}})) == 0);
    }

    scene.replace("objects.b.shape", fmt::format("{{ type = 'Mesh', file = '{}', smooth = true }}", held(ballMesh(2))));
    scene.set("camera.position", {0, 0, 3});
    scene.set("camera.target", 0);
    scene.set("camera.fov", 8);
    CHECK(meanOf(scene.render()) == Approx(1).margin(0.01));
}

TEST_CASE("a sheet shines from its front alone") {
    LoadedScene& scene = twins();
    scene.set("environment.top", 0);
    scene.set("environment.bottom", 0);
    scene.replace("objects.b.shape.file", held(without(cubeMesh(), [](glm::dvec3 p) { return p.y > -1; })));
    scene.set("materials.matte.emission", 5);
    scene.set("materials.matte.color", 0);
    scene.set("objects.b.position", {0, 6, 0});
    CHECK(meanOf(scene.render()) > 0.02);
    scene.set("objects.b.rotation.x", 180);
    CHECK(meanOf(scene.render()) == 0);
}

TEST_CASE("normals, coordinates and colours reach the surface, also through an operator") {
    Mesh ball = ballMesh(3);
    for (const glm::vec3 p : ball.positions) {
        ball.colors.push_back(0.5F + 0.5F * p);
        ball.coordinates.push_back(0.5F + 0.5F * glm::vec2(p));
    }
    const std::string mesh = fmt::format("{{ type = 'Mesh', file = '{}', smooth = true }}", held(ball));
    // The picture is white but for its top right quarter, which has no red.
    LoadedScene scene = LoadedScene::fromText(engine(), fmt::format(R"(
        render.size = [48, 24]
        camera = {{ type = "OrthographicCamera", position = [0, 0, 5], height = 2 }}
        [materials.painted]
        type = "Diffuse"
        color.type = "MeshColors"
        color.file = "{0}"
        color.tint = {{ type = "ImageTexture", file = [[[1, 1, 1], [0, 1, 1]], [[1, 1, 1], [1, 1, 1]]] }}
        [objects]
        whole = {{ shape = {1}, position = [-1, 0, 0], material = "painted" }}
        operand = {{ shape = {{ type = "Translate", shape = {1} }}, position = [1, 0, 0], material = "painted" }})",
                                                                    held(ball), mesh));
    const Pixels normals = scene.render({.aov = Aov::Normal});
    const Pixels albedo = scene.render({.aov = Aov::Albedo});
    const auto at = [](const Pixels& picture, int x, int y) {
        const float* pixel = &picture.values[3 * static_cast<size_t>(y * picture.width + x)];
        return glm::vec3(pixel[0], pixel[1], pixel[2]);
    };
    for (const int left : {0, 24}) {
        for (const glm::ivec2 pixel : {glm::ivec2(6, 6), {17, 6}, {6, 17}, {17, 17}}) {
            CAPTURE(left, pixel.x, pixel.y);
            const glm::vec2 xy = (glm::vec2(pixel) - 11.5F) / glm::vec2(12, -12);
            const glm::vec3 p(xy, std::sqrt(1 - glm::dot(xy, xy)));
            CHECK(glm::distance(at(normals, left + pixel.x, pixel.y), p) < 0.06F);
            const glm::vec3 tint(xy.x > 0 && xy.y > 0 ? 0 : 1, 1, 1);
            CHECK(glm::distance(at(albedo, left + pixel.x, pixel.y), tint * (0.5F + 0.5F * p)) < 0.1F);
        }
    }
}

TEST_CASE("a mesh's distances are those of the solid that it means") {
    SeededRandom random(3);
    std::vector<Float3> points(500);
    for (Float3& point : points)
        point = std::bit_cast<Float3>(2.5F * random.inCube());
    const Mesh open = without(cubeMesh(6), [](glm::dvec3 p) { return p.y == 1 && p.x > 0; });
    const Mesh halves = joined(boxMesh(glm::vec3(-1), {0.3F, 1, 1}, 2), boxMesh({-0.2F, -1, -1}, glm::vec3(1), 3));
    for (const Mesh& mesh : {cubeMesh(20), flipped(cubeMesh(4), 3), flipped(open), halves}) {
        CAPTURE(mesh.triangles.size());
        const Distances found = LoadedScene(engine(), held(mesh)).distances(points, {}, true);
        for (size_t i = 0; i < points.size(); ++i) {
            const auto p = std::bit_cast<glm::vec3>(points[i]);
            REQUIRE(found.values[i] == Approx(boxDistanceOf(p, glm::vec3(0), glm::vec3(1))).margin(1e-5));
            const glm::vec3 foot = p - found.values[i] * std::bit_cast<glm::vec3>(found.gradients[i]);
            REQUIRE(boxDistanceOf(foot, glm::vec3(0), glm::vec3(1)) == Approx(0).margin(1e-4));
        }
    }
    CHECK(LoadedScene(engine(), held(ballMesh(4))).check().passed);
}

TEST_CASE("a mesh can be hollowed, and a grid can start from it") {
    const Mesh bar = joined(cubeMesh(), boxMesh({0, -1, -1}, {2, 1, 1}));
    LoadedScene scene =
        LoadedScene::fromText(engine(), fmt::format(R"(
        objects.hollow.shape = {{ type = "Shell", thickness = 0.4, shape = {0} }}
        objects.grid.shape = {{ type = "Grid", resolution = 40, size = [5, 2.5, 2.5], from = {0} }})",
                                                    fmt::format("{{ type = 'Mesh', file = '{}' }}", held(bar))));
    const double grown = 12 + 32 * 0.2 + 7 * 3.14159 * 0.04 + 4.18879 * 0.008;
    CHECK(scene.mesh({.object = "hollow", .resolution = 32}).volume == Approx(grown - 2.6 * 1.6 * 1.6).epsilon(0.005));
    CHECK(scene.mesh({.object = "grid", .resolution = 32}).volume == Approx(12).epsilon(0.02));
}

TEST_CASE("a shape is fitted to a mesh, and to a noisy cloud with strays") {
    const Mesh brick = boxMesh({10, 1, 2}, {14, 3, 3});
    Mesh cloud{.positions = boxMesh({10, 1, 2}, {14, 3, 3}, 20).positions};
    SeededRandom random(2);
    for (size_t i = 0; i < cloud.positions.size(); ++i)
        cloud.positions[i] += (i % 60 == 0 ? 5 : 0.01F) * random.inCube();
    for (const Mesh& target : {brick, cloud}) {
        LoadedScene scene(engine(), "Box", {"fit.target=" + held(target)});
        CHECK(scene.fit().matches);
        CHECK_THAT(scene.get("objects.subject.shape.size"), Catch::Approx(std::vector<double>{4, 2, 1}).margin(0.005));
        CHECK_THAT(scene.get("objects.subject.position"), Catch::Approx(std::vector<double>{12, 2, 2.5}).margin(0.005));
    }
    CHECK_FALSE(LoadedScene(engine(), "Box", {"fit.target=" + held(ballMesh(8))}).fit().matches);
}

TEST_CASE("a mesh that is written has the materials' colours, at the moment that is asked for") {
    LoadedScene scene = LoadedScene::fromText(engine(), R"(
        objects.a = { shape.type = "Box", material = { type = "Plastic", color = [1, 0.2, 0] } }
        objects.b = { shape.type = "Box", position = [0.7, 0.3, 0], material = { type = "Metal", color = [0, 0.4, 0.9] } }
        animation = { duration = 1, tracks = [{ path = "objects.b.position.x", keys = { times = [0, 1], values = [0.7, 0.8] } }] })");
    const TempFolder folder;
    const MeshResult made = scene.mesh({.resolution = 32, .output = folder / "a.glb", .time = 1});
    CHECK(made.bounds.high[0] == Approx(1.3).margin(1e-3));
    CHECK(scene.get("objects.b.position.x")[0] == Approx(0.7));
    const TriangleMesh mesh = readMesh(folder / "a.glb");
    for (size_t i = 0; i < mesh.vertices.size(); ++i) {
        const glm::vec3 wanted = mesh.vertices[i][0] < 0 ? glm::vec3(1, 0.2F, 0) : glm::vec3(0, 0.4F, 0.9F);
        if (mesh.vertices[i][0] < 0 || mesh.vertices[i][0] > 0.8F)
            CHECK(glm::distance(std::bit_cast<glm::vec3>(mesh.colors.at(i)), wanted) < 0.01F);
    }
}

} // namespace isograd::test
