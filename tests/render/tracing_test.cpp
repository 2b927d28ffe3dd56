// What rays hit, as the G-buffer shows it.

#include "render/gbuffer.h"
#include "support/pictures.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <random>

namespace isograd::test {
namespace {

Scene sceneOf(const std::string& text, const std::vector<Override>& overrides = {}) {
    return loadScene(context().compiler(), {sourcePath("tests/render/scene.toml"), text, overrides});
}

struct Hits {
    Image depth;
    Image normal;
};

Hits hitsOf(const Program& program) {
    GBuffer gbuffer(program);
    gbuffer.render(View::of(program));
    return {gbuffer.download(Aov::Depth), gbuffer.download(Aov::Normal)};
}

/// The share of pixels whose hits differ. A few always do, as a ray at an edge may go either way.
double differingShare(const Hits& a, const Hits& b, float depthLimit, float normalLimit) {
    double differing = 0;
    for (size_t i = 0; i < a.depth.pixels().size(); ++i) {
        const bool isSame = std::abs(a.depth.pixels()[i].r - b.depth.pixels()[i].r) <= depthLimit &&
                            glm::distance(a.normal.pixels()[i], b.normal.pixels()[i]) <= normalLimit;
        differing += isSame ? 0 : 1;
    }
    return differing / static_cast<double>(a.depth.pixels().size());
}

const std::string kClosedForms = R"(
    render.size = [160, 120]
    camera = { position = [0.3, 3, 3.5], target = [0, 0.3, 0], fov = 40 }
    [objects]
    floor = { shape = { type = "Plane" }, rotation = [2, 0, 3] }
    ball = { shape = { type = "Sphere" }, position = [-1.2, 0.6, 0], scale = [1, 0.6, -1.2] }
    box = { shape = { type = "Box", size = [0.8, 0.5, 0.6] }, position = [0, 0.5, 0.7], rotation = [20, 35, 10] }
    can = { shape = { type = "Cylinder", radius = 0.3 }, position = [1.2, 0.5, 0], rotation = [50, 20, 0] }
    egg = { shape = { type = "Ellipsoid" }, position = [0, 0.6, -0.8], rotation = [0, 30, 40] })";

} // namespace

TEST_CASE("marched and closed-form hits agree, whichever way the normals are taken") {
    const Hits exact = hitsOf(Program(context(), sceneOf(kClosedForms)));
    CHECK(meanOf(exact.depth).r > 3);
    const std::string normals = GENERATE("autodiff", "forward", "differences");
    INFO(normals);
    const Program marched(context(),
                          sceneOf(kClosedForms, {{"render.intersection", "march"}, {"render.normals", normals}}));
    CHECK(differingShare(exact, hitsOf(marched), 1e-3F, normals == "differences" ? 1e-2F : 1e-3F) < 0.002);
}

TEST_CASE("a camera may look straight down") {
    const Program program(context(), sceneOf(kClosedForms, {{"render.size", "[33, 33]"},
                                                            {"camera.position", "[0, 7, 0]"},
                                                            {"camera.target", "[0, 0, 0]"}}));
    const Image depth = hitsOf(program).depth;
    CHECK(depth.at(16, 16).r == Approx(7));
    // The egg lies towards -z, which is up the picture.
    CHECK(depth.at(16, 10).r < 6.4);
}

TEST_CASE("an orthographic camera sees a ball at its true size") {
    const Program program(context(), sceneOf(R"(
        render.size = [100, 100]
        camera = { type = "OrthographicCamera", position = [0, 0, 9], height = 2 }
        objects.ball.shape = { type = "Sphere", radius = 0.8 })"));
    const Image depth = hitsOf(program).depth;
    const auto covered = std::ranges::count_if(depth.pixels(), [](glm::vec4 pixel) { return pixel.r > 0; });
    CHECK(static_cast<double>(covered) == Approx(3.14159 * 40 * 40).epsilon(0.005));
}

TEST_CASE("a user's shape works like a built-in one") {
    const auto hitsWith = [](const char* type) {
        return hitsOf(Program(context(), sceneOf(fmt::format(R"(
            modules = ["probes.slang"]
            render.size = [64, 48]
            objects.ball = {{ shape = {{ type = "{}", radius = 0.9 }}, position = [0.3, 0, 0], scale = [1, 2, 1] }})",
                                                             type))));
    };
    const Hits builtIn = hitsWith("Sphere");
    CHECK(meanOf(builtIn.depth).r > 0.5);
    CHECK(differingShare(builtIn, hitsWith("OwnBall"), 1e-3F, 1e-3F) < 0.002);
}

TEST_CASE("a large union is the same with its grid as without, also after a part has moved") {
    std::mt19937 random(7);
    std::uniform_real_distribution<float> anywhere(-1.3F, 1.3F);
    std::string parts;
    for (int i = 0; i < 60; ++i) {
        const std::array offset{anywhere(random), anywhere(random) / 2, anywhere(random)};
        parts +=
            fmt::format(R"({{ type = "Translate", offset = [{}], shape = {{ type = "{} }} }},)",
                        fmt::join(offset, ", "), i % 3 == 0 ? R"(Box", size = 0.25)" : R"(Sphere", radius = 0.15)");
    }
    const auto programWith = [&](const char* type) {
        return Program(context(), sceneOf(fmt::format(R"(
            modules = ["probes.slang"]
            render.size = [96, 64]
            objects.blob.shape = {{ type = "{}", radius = 0.12, parts = [{}] }})",
                                                      type, parts)));
    };
    Program pruned = programWith("SmoothUnion");
    Program whole = programWith("WholeUnion");
    const Hits before = hitsOf(whole);
    CHECK(differingShare(before, hitsOf(pruned), 1e-3F, 1e-2F) < 0.002);

    for (Program* program : {&pruned, &whole}) {
        program->edit().set("objects.blob.shape.parts.4.offset", {0.5F, 0.9F, 1.6F});
        program->edit().set("objects.blob.shape.radius", {0.2F});
        program->refresh();
    }
    const Hits after = hitsOf(whole);
    CHECK(differingShare(before, after, 1e-3F, 1e-2F) > 0.05);
    CHECK(differingShare(after, hitsOf(pruned), 1e-3F, 1e-2F) < 0.002);
}

} // namespace isograd::test
