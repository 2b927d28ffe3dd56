#include "base/sampling.h"
#include "formula_field.h"
#include "inspection.h"
#include "mesh/contour.h"
#include "mesh/tangles.h"
#include "support/meshes.h"

#include <catch2/catch.hpp>
#include <glm/gtx/rotate_vector.hpp>

#include <numbers>

namespace isograd::test {
namespace {

Mesh leanMesh(const Formula& formula, double halfSide, double cellSize, double toleranceCells = 0.05,
              const Painter& paint = {}, bool normals = false) {
    FormulaField field(formula);
    return contour(
               field,
               {{glm::dvec3(-halfSide), glm::dvec3(halfSide)}, cellSize, normals, {}, toleranceCells * cellSize, paint})
        .mesh;
}

/// The most that random points of the triangles are off a field's zero.
double farthestOff(const Mesh& mesh, const Formula& formula) {
    SeededRandom random(1);
    double most = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        for (int i = 0; i < 8; ++i) {
            const glm::vec3 onEdge = glm::mix(mesh.positions[b], mesh.positions[c], random.uniform());
            most = std::max(most, std::abs(formula(glm::mix(mesh.positions[a], onEdge, random.uniform()))));
        }
    }
    return most;
}

/// By brute force and the signs of volumes, so that it shares nothing with the mesher's own test.
int edgesThroughTriangles(const Mesh& mesh) {
    const auto volume = [&](uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
        const auto from = [&](uint32_t i) { return glm::dvec3(mesh.positions[i]) - glm::dvec3(mesh.positions[a]); };
        return glm::dot(glm::cross(from(b), from(c)), from(d));
    };
    const TriangleTree tree(mesh.positions, mesh.triangles);
    int count = 0;
    for (size_t own = 0; own < mesh.triangles.size(); ++own) {
        const Triangle& t = mesh.triangles[tree.order()[own]];
        tree.forEachIn(boxOf(tree.corners()[own]), [&](uint32_t at) {
            for (int k = 0; k < 3; ++k) {
                const uint32_t p = mesh.triangles[tree.order()[at]][k];
                const uint32_t q = mesh.triangles[tree.order()[at]][(k + 1) % 3];
                const bool spans = volume(t[0], t[1], t[2], p) < -1e-15 && volume(t[0], t[1], t[2], q) > 1e-15;
                count += spans && volume(p, q, t[0], t[1]) > 1e-15 && volume(p, q, t[1], t[2]) > 1e-15 &&
                                 volume(p, q, t[2], t[0]) > 1e-15
                             ? 1
                             : 0;
            }
        });
    }
    return count;
}

} // namespace

TEST_CASE("Both searches notice triangles that cut through each other") {
    Mesh mesh = joined(cubeMesh(), boxMesh({0.1F, 0.2F, 0.3F}, glm::vec3(2)));
    CHECK(edgesThroughTriangles(mesh) > 0);
    CHECK_FALSE(TangleFinder(EditableMesh(mesh), 1).findAll().empty());
}

TEST_CASE("A box with a bore needs few triangles, and keeps its volume and its corners") {
    const auto bored = [](glm::dvec3 p) { return std::max(boxDistance(p, {1, 0.5, 0.5}), 0.3 - std::hypot(p.x, p.z)); };
    const double cell = 2.0 / 96;
    const Mesh mesh = leanMesh(bored, 1.1, cell);
    CHECK(firstDefect(mesh) == "none");
    CHECK(eulerCharacteristic(mesh) == 0);
    CHECK(mesh.triangles.size() < 500);
    CHECK(mesh.volume() == Approx(2 - std::numbers::pi * 0.09).epsilon(0.002));
    CHECK(distanceToNearestVertex(mesh, {1, -0.5F, 0.5F}) < 0.01 * cell);
    CHECK(farthestOff(mesh, bored) < 0.07 * cell);
}

TEST_CASE("The tolerance sets the number of triangles, and the volume stays") {
    const auto ring = [](glm::dvec3 p) { return torusDistance(p, 1, 0.4); };
    const double cell = 0.05;
    const Mesh fine = leanMesh(ring, 1.5, cell, 0.1);
    const Mesh coarse = leanMesh(ring, 1.5, cell, 0.4);
    CHECK(farthestOff(fine, ring) < 0.13 * cell);
    CHECK(farthestOff(coarse, ring) < 0.46 * cell);
    CHECK(3 * coarse.triangles.size() < fine.triangles.size());
    CHECK(fine.volume() == Approx(2 * std::numbers::pi * std::numbers::pi * 0.16).epsilon(0.002));
}

TEST_CASE("Nothing cuts through itself, however crowded or thin") {
    const auto wall = [](glm::dvec3 p) { return std::abs(glm::length(p) - 0.8) - 0.05; };
    const auto crowded = [](glm::dvec3 p) {
        const glm::dvec3 turned = glm::rotate(p, 0.6, glm::dvec3(1, 2, 3));
        return std::max(boxDistance(glm::mod(turned, 0.31) - 0.155, {0.13, 0.04, 0.1}), glm::length(p) - 0.8);
    };
    for (const auto& [formula, tolerance] :
         {std::pair<Formula, double>(wall, 5), {crowded, 0}, {crowded, 0.05}, {crowded, 2}}) {
        CAPTURE(tolerance);
        const Mesh mesh = leanMesh(formula, 1, 1.0 / 16, tolerance, {}, tolerance < 1);
        CHECK(firstDefect(mesh) == "none");
        CHECK(edgesThroughTriangles(mesh) == 0);
    }
}

TEST_CASE("A flat face keeps the triangles that its colours need") {
    const auto colorAt = [](glm::vec3 p) { return glm::vec3(std::hypot(p.x, p.z) < 0.4F ? 1 : 0, 0.5F, 0.5F); };
    const auto paint = [&](std::span<const glm::vec3> points) {
        std::vector<glm::vec3> colors(points.size());
        std::ranges::transform(points, colors.begin(), colorAt);
        return colors;
    };
    const Mesh mesh = leanMesh([](glm::dvec3 p) { return boxDistance(p, glm::dvec3(0.8)); }, 1, 0.04, 0.05, paint);
    double red = 0;
    for (const Triangle& t : mesh.triangles)
        red += glm::length(mesh.areaVector(t)) * (mesh.colors[t[0]].r + mesh.colors[t[1]].r + mesh.colors[t[2]].r) / 3;
    CHECK(red == Approx(2 * std::numbers::pi * 0.16).epsilon(0.05));
    CHECK(mesh.triangles.size() < 1500);
}

TEST_CASE("A shallow crease between large faces is shaded sharply") {
    const auto roof = [](glm::dvec3 p) {
        return std::max(boxDistance(p, glm::dvec3(0.8)), (p.y - 0.5 + 0.2 * std::abs(p.x)) / 1.0198);
    };
    const Mesh mesh = leanMesh(roof, 1, 0.05, 0.05, {}, true);
    double flat = 0;
    for (const Triangle& t : mesh.triangles)
        if (std::ranges::all_of(t, [&](uint32_t i) { return glm::dot(mesh.normals[i], mesh.faceNormal(t)) > 0.9999F; }))
            flat += glm::length(mesh.areaVector(t));
    CHECK(flat > 0.99 * mesh.area());
}

} // namespace isograd::test
