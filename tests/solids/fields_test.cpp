// The solid is where the field is negative, whatever else the field does.

#include "diff/differentiator.h"
#include "isograd/error.h"
#include "render/renderer.h"
#include "studio.h"
#include "support/pictures.h"

#include <fmt/core.h>

#include <functional>
#include <numbers>

namespace isograd::test {
namespace {

constexpr double kUnitBall = 4 * std::numbers::pi / 3;

TEST_CASE("steep, weak, level and jumping fields have their volume and their depth") {
    Studio studio(R"(
        ball.shape.type = "Ball"
        egg.shape.type = "Egg"
        quadric.shape.type = "Quadric"
        screw.shape.type = "Screw"
        blob.shape.type = "Blob"
        superquadric.shape.type = "Superquadric"
        moon.shape.type = "Moon"
        terraces.shape.type = "Terraces")");
    const auto expect = [&](const std::string& name, double volume, double endAlongX) {
        INFO(name);
        studio.show(name);
        CHECK(studio.mesh().mesh.volume() == Approx(volume).epsilon(0.002));
        CHECK(9 - studio.look({9, 0, 0}, {}, 0.1F).centralDepth() == Approx(endAlongX).margin(1e-4));
    };
    expect("egg", kUnitBall * 0.09, 1);
    expect("quadric", kUnitBall * 0.2, 2);
    expect("screw", 0.5127, 0.4);
    expect("blob", kUnitBall / 8, 0.5);
    expect("superquadric", 8 * std::pow(std::tgamma(1.125), 3) / std::tgamma(1.375), 1);
    expect("moon", kUnitBall * (0.125 + 0.008), 3.2);
    expect("terraces", std::numbers::pi * 0.2 * (0.64 + 0.4225 + 0.25 + 0.1225 + 0.04), 0.5);

    // Steps are blind here, and one that happens to end on the surface must not be taken for an earlier hit.
    const Studio::Rays riser = studio.look({9, 0, 0}, {}, 0.1F);
    for (int x = 0; x < Studio::kSide; ++x) {
        const double z = 0.1 * (x + 0.5 - Studio::kSide / 2.0) / Studio::kSide;
        CHECK(9 - riser.depth.at(x, Studio::kSide / 2).r == Approx(std::sqrt(0.25 - z * z)).margin(3e-5));
    }

    const Studio::Rays tread = studio.look({0.57F, 3, 0}, {0.57F, 0, 0}, 0.05F);
    CHECK(tread.centralDepth() == Approx(3.1).margin(1e-4));
    CHECK(tread.normal.at(Studio::kSide / 2, Studio::kSide / 2).y == Approx(1));

    // Edits are measured anew.
    for (const float gain : {0.01F, 3.0F, 100.0F}) {
        studio.program().edit().set("objects.ball.shape.gain", {gain});
        expect("ball", kUnitBall / 8, 0.5);
    }
    studio.program().edit().set("objects.egg.shape.radii", {5, 0.1F, 0.1F});
    studio.show("egg");
    CHECK(studio.mesh().mesh.volume() == Approx(kUnitBall * 0.05).epsilon(0.01));

    studio.program().edit().set("objects.ball.slope", {300});
    studio.show("ball");
    CHECK(studio.program().objects().front().shape.slope == 300);
}

TEST_CASE("a steep field has the derivative of the distance with the same solid") {
    Program program(context(), loadScene(context().compiler(), {sourcePath("tests/solids/scene.toml"), R"(
        modules = ["fields.slang"]
        render = { size = [32, 32], integrator = "path", bounces = 1 }
        camera = { type = "OrthographicCamera", position = [0, 0, 4], height = 2.5 }
        environment.color = 1
        objects.a = { shape.type = "Quadric", shape.radii = [1, 0.25, 0.5], material.color = 0 })"}));
    Differentiator differentiator(program,
                                  parametersOf(program.scene(), {program.scene().find("objects.a.shape.radii.x")}));
    // The black ellipse has the area pi a b.
    const double change = meanOf(differentiator.forward({View::of(program), {0, 1024}}).derivative).r;
    CHECK(change == Approx(-std::numbers::pi * 0.25 / (2.5 * 2.5)).epsilon(0.05));
}

void allowingLoopLimitError(const std::function<void()>& checks) {
    try {
        checks();
    } catch (const SystemError& error) {
        CHECK_THAT(error.what(), Catch::Contains("loop turns"));
    }
}

/// `pictureWith` is given the turns of a `Laborious`, which do not change its shape.
void checkSameWithManyTurns(const std::function<Image(int)>& pictureWith) {
    const Image expected = pictureWith(1);
    allowingLoopLimitError([&] {
        const Image found = pictureWith(9000);
        CHECK(rmse(found, expected) < 1e-3);
    });
}

TEST_CASE("a driver's limit on loops gives the right picture or an error", "[limit]") {
    Studio studio(R"(a.shape = { type = "Laborious", turns = 9000 })");
    studio.show("a");
    allowingLoopLimitError([&] {
        const float depth = studio.look({0, 0, 4}, {}, 0.5F).centralDepth();
        CHECK(depth == Approx(3.5));
    });
}

TEST_CASE("a driver's limit on loops gives the right preview or an error", "[limit]") {
    const auto preview = [](int turns) {
        Studio studio(fmt::format(R"(a.shape = {{ type = "Laborious", turns = {} }})", turns));
        studio.show("a");
        Renderer renderer(studio.program());
        View view = View::of(studio.program());
        view.size = {32, 32};
        renderer.restart(view, {0, 1});
        renderer.finish();
        return renderer.download();
    };
    checkSameWithManyTurns(preview);
}

TEST_CASE("a thread whose loops were cut short reads no stray mesh or tensor", "[limit]") {
    const std::string operand = GENERATE("{ type = 'Mesh', file = '../../examples/meshes/knot.ply' }",
                                         "{ type = 'Grid', resolution = 8, size = 1 }");
    CAPTURE(operand);
    const auto shape = [&](int turns) {
        return fmt::format(
            R"({{ type = "Union", a = {{ type = "Translate", shape = {{ type = "Laborious", turns = {} }} }},)"
            R"( b = {} }})",
            turns, operand);
    };
    // Such a thread may ask for an object that does not exist. That reads as one of the first type, with the camera's
    // numbers, none of which is here the index of a mesh or a tensor.
    const auto picture = [&](int turns) {
        return render({sourcePath("tests/solids/scene.toml"), fmt::format(R"(
            modules = ["fields.slang"]
            render = {{ size = [16, 16], integrator = "path", samples = 2, bounces = 2 }}
            camera = {{ position = [5, 6, 7], target = [2, 2, 2], up = [2, 9, 2], fov = 20 }}
            lights.sun = {{ type = "SunLight", direction = [1, 1, 1] }}
            objects.a = {{ shape = {}, position = [2, 2, 2] }}
            objects.b = {{ shape = {}, position = [3, 2, 2] }})",
                                                                          shape(turns), shape(1))});
    };
    checkSameWithManyTurns(picture);
}

} // namespace
} // namespace isograd::test
