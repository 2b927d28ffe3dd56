// The built-in operators make the solid that they name.

#include "isograd/error.h"
#include "studio.h"
#include "support/pictures.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <numbers>

namespace isograd::test {
namespace {

constexpr double kPi = std::numbers::pi;

std::string box(const std::string& size, const std::string& offset = "0") {
    return fmt::format(R"({{ type = "Translate", offset = {}, shape = {{ type = "Box", size = {} }} }})", offset, size);
}

std::string pair(const std::string& type, const std::string& a, const std::string& b) {
    return fmt::format(R"({{ type = "{}", a = {}, b = {} }})", type, a, b);
}

TEST_CASE("solids of boxes and cylinders are as in CAD") {
    Studio studio(fmt::format(R"(
        hole.shape = {}
        pocket.shape = {}
        tray.shape = {}
        foil.shape = {}
        room.shape = {}
        twist.shape = {{ type = "Twist", rate = 3, shape = {{ type = "Box", size = [20, 30, 20] }} }}
        bend.shape = {{ type = "Bend", rate = 0, shape = {{ type = "Box", size = [6, 0.5, 0.5] }} }}
        ring.shape = {{ type = "Translate", shape = {{ type = "Torus", major = 1, minor = 0.25 }} }})",
                              pair("Difference", box("1"), R"({ type = "Cylinder", radius = 0.3 })"),
                              pair("Difference", box("[1, 0.6, 1]"), box("[0.8, 0.4, 0.8]", "[0, 0.1, 0]")),
                              pair("Difference", box("[200, 60, 100]"), box("[197.6, 57.6, 97.6]")),
                              pair("Difference", box("200"), box("199.96")),
                              pair("Union", box("[20, 1, 20]", "[0, -0.5, 0]"), box("[20, 2, 0.1]", "[0, 1, -5]"))));
    const auto volumeOf = [&](const std::string& name) {
        studio.show(name);
        return studio.mesh().mesh.volume();
    };

    // A flush cut leaves no skin.
    CHECK(volumeOf("hole") == Approx(1 - kPi * 0.09).epsilon(1e-3));
    CHECK(meanOf(studio.look({0, 4, 0}, {}, 0.4F).depth).r == 0);
    CHECK(volumeOf("pocket") == Approx(0.344).epsilon(1e-3));
    CHECK(meanOf(studio.look({0, 4, 0}, {}, 0.7F).depth).r == Approx(4.1));

    // Thin walls are kept, or refused.
    CHECK(volumeOf("tray") == Approx(89140).epsilon(1e-3));
    CHECK_THROWS_WITH(volumeOf("foil"), Catch::Contains("as thin as 0.02") && Catch::Contains("33 million"));

    studio.show("room");
    for (const float height : {0.02F, 1e-3F, 1e-4F})
        CHECK(studio.look({0, height, 9}, {0, height, 0}, 1e-5F).centralDepth() == Approx(13.95));

    CHECK(volumeOf("twist") == Approx(12000).epsilon(1e-3));
    CHECK(volumeOf("bend") == Approx(1.5).epsilon(1e-3));
    studio.program().edit().set("objects.twist.shape.rate", {30});
    CHECK(volumeOf("twist") == Approx(12000).epsilon(5e-3));

    // Far from the origin, by its position or within its shape.
    const glm::vec3 far(1e4F, 0, 0);
    studio.show("ring");
    const double cover = meanOf(studio.look({0, 3, 0}, {}, 2.6F).depth).r;
    for (const bool isPlaced : {true, false}) {
        studio.program().edit().set("objects.ring.shape.offset", {isPlaced ? 0 : far.x, 0, 0});
        studio.show("ring", isPlaced ? far : glm::vec3(0));
        CHECK(studio.mesh().mesh.volume() == Approx(2 * kPi * kPi * 0.25 * 0.25).epsilon(2e-3));
        CHECK(meanOf(studio.look(far + glm::vec3(0, 3, 0), far, 2.6F).depth).r == Approx(cover).epsilon(0.01));
    }
}

TEST_CASE("glass blocks that abut have no wall between them") {
    const std::string scene =
        fmt::format(R"(
        render = {{ size = [8, 8], integrator = "path", samples = 64, bounces = 32 }}
        camera = {{ position = [0, 6, 0], up = [0, 0, -1], fov = 3 }}
        environment.color = 1
        objects.glass = {{ material.type = "Glass", shape = {} }})",
                    pair("Union", box("[2, 1, 2]", "[0, 0.5, 0]"), box("[2, 1, 2]", "[0, -0.5, 0]")));
    CHECK(meanOf(render({"abutting.toml", scene})).r == Approx(1).epsilon(1e-3));
}

/// The distances from some of one mesh's vertices to the nearest of another's, in order.
std::vector<float> gapsBetween(const Mesh& from, const Mesh& to) {
    std::vector<float> gaps;
    for (size_t i = 0; i < from.positions.size(); i += from.positions.size() / 100) {
        float least = kInfinity;
        for (const glm::vec3& vertex : to.positions)
            least = std::min(least, glm::distance(vertex, from.positions[i]));
        gaps.push_back(least);
    }
    std::ranges::sort(gaps);
    return gaps;
}

TEST_CASE("Shell and Round have their thickness around fields that are not exact") {
    const std::map<std::string, std::string> operands = {
        {"twisted", R"({ type = "Twist", shape = { type = "Box", size = [1, 1.2, 0.8] } })"},
        {"lofted",
         R"({ type = "Loft", depth = 2, a = { type = "Circle", radius = 1 }, b = { type = "Rectangle", size = 2 } })"},
        {"scaled", R"({ type = "Scale", factor = [2, 0.8, 1], shape = { type = "Box" } })"},
        {"blended",
         R"({ type = "SmoothUnion", radius = 0.4, a = { type = "Box", size = [2, 0.5, 1] }, b = { type = "Sphere" } })"},
        {"steep", R"({ type = "Egg", radii = [1, 0.5, 0.4] })"}};
    std::string objects;
    for (const auto& [name, shape] : operands) {
        objects +=
            fmt::format("{0}.shape = {1}\n{0}Moved.shape = {{ {2}, shape = {1} }}\n", name, shape,
                        name == "scaled" ? R"(type = "Round", amount = 0.1)" : R"(type = "Shell", thickness = 0.2)");
    }
    Studio studio(objects);
    for (const auto& [name, shape] : operands) {
        INFO(name);
        studio.show(name);
        // Gaps are measured between vertices, so all of those are kept.
        const Mesh operand = studio.mesh({}, 0).mesh;
        studio.show(name + "Moved");
        const std::vector<float> gaps = gapsBetween(studio.mesh(64, 0).mesh, operand);
        CHECK(gaps.front() > 0.098);
        CHECK(gaps.back() < 0.102);
    }
}

} // namespace
} // namespace isograd::test
