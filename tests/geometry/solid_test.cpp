#include "base/sampling.h"
#include "geometry/polygon.h"
#include "geometry/solid.h"
#include "geometry/winding.h"
#include "support/meshes.h"

#include <catch2/catch.hpp>
#include <glm/gtx/rotate_vector.hpp>

#include <numeric>

namespace isograd::test {
namespace {

Mesh mended(Mesh mesh) {
    Topology topology(mesh);
    topology.orient(mesh);
    mesh.normals = topology.smoothNormals(mesh);
    return solidOf(std::move(mesh));
}

/// In any pose, so that neither exact ties nor their absence is relied on.
void checkSolid(Mesh mesh, double volume, double area) {
    for (const float angle : {0.0F, 0.7F, 2.1F}) {
        CAPTURE(angle);
        for (glm::vec3& position : mesh.positions)
            position = glm::rotate(position, angle, glm::vec3(1, 2, 3)) + angle;
        const Mesh solid = mended(mesh);
        CHECK(solid.volume() == Approx(volume).epsilon(1e-4));
        CHECK(solid.area() == Approx(area).epsilon(1e-4));
    }
}

int depthOf(const TriangleTree& tree, uint32_t node = 0) {
    int depth = 0;
    for (const TriangleTree::Branch& branch : tree.nodes()[node])
        depth = std::max(depth, branch.node != 0 ? depthOf(tree, branch.node) : 0);
    return depth + 1;
}

} // namespace

TEST_CASE("a clean mesh is its own solid") {
    const Mesh ball = ballMesh(12);
    CHECK(mended(ball).triangles == ball.triangles);
}

TEST_CASE("flipped, repeated and missing faces still give the solid meant") {
    checkSolid(flipped(cubeMesh(4)), 8, 24);
    checkSolid(flipped(cubeMesh(4), 3), 8, 24);
    checkSolid(joined(cubeMesh(2), cubeMesh(2)), 8, 24);
    checkSolid(joined(cubeMesh(2), flipped(cubeMesh(2))), 8, 24);
    const Mesh open = without(cubeMesh(4), [](glm::dvec3 p) { return p.y == 1; });
    checkSolid(open, 8, 24);
    checkSolid(flipped(open), 8, 24);
    const auto inAnL = [](glm::dvec3 p) { return p.y == 1 && std::max(p.x, p.z) < 0.75 && std::min(p.x, p.z) < -0.5; };
    checkSolid(without(cubeMesh(8), inAnL), 8, 24);
}

TEST_CASE("parts that overlap become one, and a cavity stays") {
    checkSolid(joined(cubeMesh(), boxMesh(glm::vec3(0), glm::vec3(2))), 15, 42);
    checkSolid(joined(cubeMesh(4), boxMesh(glm::vec3(0), glm::vec3(2), 4)), 15, 42);
    checkSolid(joined(cubeMesh(), flipped(boxMesh(glm::vec3(0.5F), glm::vec3(1.5F)))), 8.875, 28.5);
    checkSolid(joined(cubeMesh(), boxMesh({-0.5F, 1, -0.5F}, {0.5F, 2, 0.5F})), 9, 28);
    checkSolid(joined(cubeMesh(), boxMesh({1, -1, -1}, {3, 1, 1})), 16, 40);
    const Mesh core = boxMesh(glm::vec3(-0.5F), glm::vec3(0.5F));
    checkSolid(joined(cubeMesh(), core), 8, 24);
    checkSolid(joined(cubeMesh(), flipped(core)), 7, 30);
}

TEST_CASE("faces with cracks between them are not taken for sheets or holes") {
    Mesh cracked;
    for (int face = 0; face < 6; ++face) {
        Mesh side = without(cubeMesh(face + 1), [&](glm::dvec3 p) { return p[face / 2] != face % 2 * 2 - 1; });
        for (glm::vec3& position : side.positions)
            position[face / 2] *= 1.00001F;
        cracked.append(side);
    }
    checkSolid(cracked, 8, 24);
}

TEST_CASE("a sheet becomes a plate, and takes nothing from a solid on it") {
    const Mesh ground = without(boxMesh({-5, -3, -5}, {5, -1.5F, 5}), [](glm::dvec3 p) { return p.y < -1.5; });
    const Mesh solid = mended(joined(ground, cubeMesh()));
    CHECK(solid.area() == Approx(224).epsilon(1e-3));
    CHECK(WindingField(solid).at({0, -0.9, 0}) == Approx(1).margin(0.05));
}

TEST_CASE("winding numbers are 1 inside and 0 outside") {
    const WindingField winding(ballMesh(24));
    SeededRandom random(1);
    for (int i = 0; i < 200; ++i) {
        const float radius = i % 2 == 0 ? random.uniform(0, 0.99F) : random.uniform(1.001F, 3);
        REQUIRE(winding.at(radius * random.direction()) == Approx(1 - i % 2).margin(0.05));
    }
}

TEST_CASE("a tree holds each triangle once, and is never deeper than a traversal's stack") {
    // Sizes that fall steadily lead the heuristic to split off one at a time, and equal triangles leave it no choice.
    Mesh mesh;
    for (uint32_t i = 0; i < 3000; ++i) {
        const float size = i < 1000 ? std::pow(1.05F, static_cast<float>(i) - 500) : 1;
        mesh.append({.positions = {{size, 0, 0}, {size, size, 0}, {size, 0, size}}, .triangles = {{0, 1, 2}}});
    }
    const TriangleTree tree(mesh.positions, mesh.triangles);
    CHECK(depthOf(tree) <= TriangleTree::kMaxDepth);
    std::vector<int> visits(mesh.triangles.size());
    tree.forEachIn(Aabb::everything(), [&](uint32_t at) { ++visits[tree.order()[at]]; });
    CHECK(std::ranges::count(visits, 1) == 3000);
}

TEST_CASE("a concave polygon is filled without overlap, wherever it starts") {
    Mesh comb{.positions = {{0, 0, 0},
                            {5, 0, 0},
                            {5, 3, 0},
                            {4, 3, 0},
                            {4, 1, 0},
                            {3, 1, 0},
                            {3, 3, 0},
                            {2, 3, 0},
                            {2, 1, 0},
                            {1, 1, 0},
                            {1, 3, 0},
                            {0, 3, 0}}};
    std::vector<uint32_t> corners(comb.positions.size());
    std::iota(corners.begin(), corners.end(), 0);
    for (size_t start = 0; start < corners.size(); ++start) {
        comb.triangles.clear();
        triangulatePolygon(corners, comb.positions, comb.triangles);
        CHECK(comb.area() == Approx(11));
        std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    }
}

} // namespace isograd::test
