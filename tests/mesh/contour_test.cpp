#include "formula_field.h"
#include "inspection.h"
#include "mesh/contour.h"

#include <catch2/catch.hpp>
#include <glm/gtc/quaternion.hpp>

#include <numbers>
#include <random>

using namespace isograd;
using namespace isograd::test;

namespace {

/// A cube about the origin, with `resolution` cells along each side.
ContourOptions cube(double halfSide, int resolution, bool normals = false) {
    return {{glm::dvec3(-halfSide), glm::dvec3(halfSide)}, 2 * halfSide / resolution, normals};
}

Contour contourOf(Formula formula, const ContourOptions& options) {
    FormulaField field(std::move(formula));
    return contour(field, options);
}

glm::dmat3 randomRotation(unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    return glm::mat3_cast(glm::normalize(glm::dquat{normal(random), normal(random), normal(random), normal(random)}));
}

glm::dvec3 boxCorner(glm::dvec3 halfSize, int corner) {
    return halfSize * glm::dvec3(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner / 4 * 2 - 1);
}

double unitSphere(glm::dvec3 p) {
    return glm::length(p) - 1;
}

} // namespace

TEST_CASE("The inspection notices holes, flips, pinches and shared positions") {
    const Mesh tetrahedron{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    CHECK(firstDefect(tetrahedron) == "none");
    CHECK(tetrahedron.volume() == Approx(1.0 / 6));

    std::vector<Mesh> faulty(4, tetrahedron);
    faulty[0].triangles.pop_back();
    faulty[1].triangles[0] = {0, 1, 2};
    faulty[2].positions.insert(faulty[2].positions.end(), {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}});
    faulty[2].triangles.insert(faulty[2].triangles.end(), {{0, 4, 5}, {0, 6, 4}, {0, 5, 6}, {4, 6, 5}});
    faulty[3].positions[1] = faulty[3].positions[2];
    for (const Mesh& mesh : faulty)
        CHECK(firstDefect(mesh) != "none");
}

TEST_CASE("A torus has its volume within 0.2% at resolution 128") {
    const double minor = GENERATE(0.5, 0.25, 0.1, 0.05);
    const Mesh mesh = contourOf([&](glm::dvec3 p) { return torusDistance(p, 1, minor); }, cube(1 + minor, 128)).mesh;
    CHECK(firstDefect(mesh) == "none");
    CHECK(eulerCharacteristic(mesh) == 0);
    CHECK(mesh.volume() == Approx(2 * std::numbers::pi * std::numbers::pi * minor * minor).epsilon(0.002));
}

TEST_CASE("A box keeps its corners, however it is turned") {
    const glm::dvec3 halfSize(0.5, 0.3, 0.4);
    for (int seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        const glm::dmat3 rotation = seed == 0 ? glm::dmat3(1) : randomRotation(seed);
        const ContourOptions grid = cube(0.75, 16 + seed % 17);
        const Contour box = contourOf([&](glm::dvec3 p) { return boxDistance(p * rotation, halfSize); }, grid);
        REQUIRE(firstDefect(box.mesh) == "none");
        CHECK(eulerCharacteristic(box.mesh) == 2);
        CHECK(box.mesh.area() == Approx(3.76).epsilon(1e-3)); // A fold would add to it.
        for (int corner = 0; corner < 8; ++corner)
            CHECK(distanceToNearestVertex(box.mesh, rotation * boxCorner(halfSize, corner)) < 0.1 * grid.cellSize);
    }
}

TEST_CASE("Even noise gives a closed manifold") {
    const double density = GENERATE(0.2, 0.5, 0.8);
    const bool normals = GENERATE(false, true);
    const auto noise = [&](glm::dvec3 p) {
        return glm::fract(std::sin(glm::dot(p, glm::dvec3(1271.1, 3117.7, 747.7))) * 43758.5) - density;
    };
    const Mesh mesh = contourOf(noise, cube(1, 16, normals)).mesh;
    CHECK(mesh.triangles.size() > 1000);
    CHECK(firstDefect(mesh) == "none");
    for (const glm::vec3& normal : mesh.normals)
        REQUIRE(glm::length(normal) == Approx(1));
}

TEST_CASE("A field need not be a distance") {
    const std::vector<std::function<double(double)>> distortions = {
        [](double d) { return 0.02 * d; }, [](double d) { return 30 * d; }, [](double d) { return d * (d + 2); },
        [](double d) { return d > 0.2 && d < 0.3 ? NAN : d; }, [](double d) { return d < -0.2 ? -INFINITY : d; }};
    for (const auto& distort : distortions) {
        const auto twoBalls = [&](glm::dvec3 p) {
            return distort(std::min(unitSphere(p), glm::distance(p, glm::dvec3(1.1, -1.05, 1.2)) - 0.1));
        };
        const Mesh mesh = contourOf(twoBalls, cube(1.4, 48)).mesh;
        CHECK(firstDefect(mesh) == "none");
        CHECK(eulerCharacteristic(mesh) == 4);
        CHECK(mesh.volume() == Approx(4 * std::numbers::pi / 3 * 1.001).epsilon(0.002));
    }
}

TEST_CASE("An endless solid is closed at the bounds, with sharp corners") {
    const Contour ground = contourOf([](glm::dvec3 p) { return p.y; }, {{{-1, -0.5F, 2}, {2, 1, 3}}, 0.1});
    CHECK(firstDefect(ground.mesh) == "none");
    CHECK(ground.mesh.volume() == Approx(1.5).epsilon(1e-4));
    CHECK(distanceToNearestVertex(ground.mesh, {2, 0, 3}) < 1e-3);
    CHECK(contourOf([](glm::dvec3) { return -1; }, cube(1, 4)).mesh.volume() == Approx(8).epsilon(1e-4));
}

TEST_CASE("Nothing inside gives no triangles") {
    CHECK(contourOf([](glm::dvec3 p) { return unitSphere(p) + 2; }, cube(1, 32)).mesh.triangles.empty());
    CHECK(contourOf([](glm::dvec3) { return NAN; }, cube(1, 512)).mesh.triangles.empty());
}

TEST_CASE("Units do not matter, until floats cannot hold the cells") {
    const double scale = GENERATE(1e-3, 1e3);
    const Mesh mesh = contourOf([&](glm::dvec3 p) { return scale * unitSphere(p / scale); }, cube(scale, 32)).mesh;
    CHECK(firstDefect(mesh) == "none");
    CHECK(mesh.volume() / std::pow(scale, 3) == Approx(4 * std::numbers::pi / 3).epsilon(0.002));
    CHECK_THROWS_WITH(contourOf(unitSphere, {{glm::vec3(1e5), glm::vec3(1e5 + 1)}, 0.01}), Catch::Contains("origin"));
}

TEST_CASE("The work grows with the surface, not the volume") {
    const auto pointsAskedAt = [](int resolution) {
        FormulaField field(unitSphere);
        contour(field, cube(1, resolution));
        return static_cast<double>(field.pointsAsked);
    };
    CHECK(pointsAskedAt(128) / pointsAskedAt(32) == Approx(16).epsilon(0.15));
}

TEST_CASE("Normals are sharp at creases and smooth elsewhere, and the mesh stays closed") {
    const glm::dmat3 rotation = randomRotation(7);
    const auto halfBall = [&](glm::dvec3 p) { return std::max(unitSphere(p), (p * rotation).y); };
    const Mesh mesh = contourOf(halfBall, cube(1, 48, true)).mesh;
    CHECK(firstDefect(mesh) == "none");
    CHECK(mesh.volume() == Approx(contourOf(halfBall, cube(1, 48)).mesh.volume()).epsilon(1e-4));

    double wellShaded = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const bool isFlat = glm::dot(glm::dvec3(mesh.faceNormal(triangle)), rotation[1]) > 0.9;
        const auto isRight = [&](std::uint32_t vertex) {
            const glm::vec3 expected = isFlat ? glm::vec3(rotation[1]) : glm::normalize(mesh.positions[vertex]);
            return glm::dot(mesh.normals[vertex], expected) > 0.999F;
        };
        wellShaded += std::ranges::all_of(triangle, isRight) ? glm::length(mesh.areaVector(triangle)) : 0;
    }
    CHECK(wellShaded > 0.998 * mesh.area());
}
