#include "support/pictures.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace isograd::test {
namespace {

/// A ball and a floor that glow with their footprints, in the dark, and a mirror that starts out of sight.
Image footprints(const std::string& filtering, std::vector<Override> overrides) {
    overrides.push_back({"render.filtering", filtering});
    return render({sourcePath("tests/render/scene.toml"), R"(
        modules = ["probes.slang"]
        render.size = [129, 129]
        camera = { position = [0, 1, 4], target = [0, 1, 0], fov = 35 }
        environment.color = 0
        materials.probe = { type = "Diffuse", color = 0, emission = { type = "FootprintSize" } }
        [objects]
        floor = { shape = { type = "Plane" }, material = "probe" }
        ball = { shape = { type = "Sphere", radius = 1 }, position = [0, 1, 0], material = "probe" }
        mirror = { shape = { type = "Box", size = [9, 9, 1] }, position = [0, 1, 50], material = { type = "Metal", color = 1, roughness = 0 } })",
                   overrides});
}

bool isNear(glm::vec3 a, glm::vec3 b, float share) {
    return glm::distance(a, b) <= share * glm::length(b);
}

} // namespace

TEST_CASE("autodiff footprints match neighbour rays") {
    const Image automatic = footprints("autodiff", {});
    const Image neighbours = footprints("neighbours", {});
    // A neighbour is a whole pixel away, so the two part where the surface is seen at a low angle.
    for (int y = 34; y < 95; ++y) {
        for (int x = 34; x < 95; ++x)
            REQUIRE(isNear(automatic.at(x, y), neighbours.at(x, y), 0.03F));
    }
    for (int x = 0; x < 129; ++x)
        REQUIRE(isNear(automatic.at(x, 127), neighbours.at(x, 127), 0.03F));
    // Three units away, with 129 pixels over 35 degrees.
    CHECK(automatic.at(64, 64).r == Approx(3 * 2 * std::tan(glm::radians(17.5)) / 129).epsilon(0.001));
    CHECK(meanOf(footprints("none", {})) == glm::dvec3(0));
}

TEST_CASE("a mirrored camera with a lens has the footprints of its neighbour rays") {
    // The lens is sampled only if there are several samples.
    const std::vector<Override> lens = {{"camera.mirrored", "true"},
                                        {"camera.aperture", "0.1"},
                                        {"camera.position", "[1, 2, 4]"},
                                        {"render.samples", "4"}};
    const Image automatic = footprints("autodiff", lens);
    const Image neighbours = footprints("neighbours", lens);
    for (int i = 44; i < 85; ++i)
        REQUIRE(isNear(automatic.at(i, 128 - i), neighbours.at(i, 128 - i), 0.03F));
}

TEST_CASE("a user's material gets a footprint in a scene that has no texture") {
    const Image image = render({sourcePath("tests/render/scene.toml"), R"(
        modules = ["probes.slang"]
        render.size = [9, 9]
        camera = { position = [0, 0, 4], target = [0, 0, 0] }
        environment.color = 1
        objects.ball = { shape = { type = "Sphere", radius = 1 }, material = { type = "WhiteIfFiltered" } })"});
    CHECK(image.at(4, 4).r > 0.5F);
}

TEST_CASE("a footprint has no line at a sphere's seam, and is finite at its poles") {
    const std::string filtering = GENERATE("autodiff", "neighbours");
    const Image front = footprints(filtering, {});
    const Image seam = footprints(filtering, {{"objects.ball.rotation", "[0, 180, 0]"}});
    for (int y = 34; y < 95; ++y) {
        for (int x = 60; x < 69; ++x)
            REQUIRE(isNear(seam.at(x, y), front.at(x, y), 0.01F));
    }
    // `render` fails for a sample that is not finite, and the middle pixel looks straight at the pole.
    for (const char* rotation : {"[90, 0, 0]", "[-90, 0, 0]"})
        CHECK(footprints(filtering, {{"objects.ball.rotation", rotation}}).at(64, 64).b > 0);
}

TEST_CASE("a footprint goes on growing past a mirror") {
    const Image mirrored =
        footprints("autodiff", {{"objects.mirror.position", "[0, 1, 6.5]"}, {"camera.target", "[0, 1, 6]"}});
    const Image unfolded = footprints("autodiff", {{"camera.position", "[0, 1, 8]"}});
    CHECK(isNear(mirrored.at(64, 64), unfolded.at(64, 64), 0.01F));
    CHECK(isNear(mirrored.at(64, 50), unfolded.at(64, 50), 0.01F));
}

TEST_CASE("the filtered floor is at least twice as close to the truth as the unfiltered one") {
    const auto floor = [](const char* filtering, const char* samples) {
        const Image whole =
            render({.file = sourcePath("examples/filtering.toml"),
                    .overrides = {
                        {"render.size", "[128, 72]"}, {"render.filtering", filtering}, {"render.samples", samples}}});
        constexpr int kHorizon = 44;
        Image lower(whole.width(), whole.height() - kHorizon);
        std::ranges::copy(whole.pixels().last(lower.pixels().size()), lower.pixels().begin());
        return lower;
    };
    const Image truth = floor("none", "1024");
    CHECK(2 * rmse(floor("autodiff", "1"), truth) < rmse(floor("none", "1"), truth));
}

} // namespace isograd::test
