#include "image/image_file.h"
#include "io/overrides.h"
#include "render/frame_renderer.h"
#include "support/pictures.h"

#include <fmt/format.h>

#include <random>

namespace isograd::test {
namespace {

SceneSource ballOnFloor(const std::vector<Override>& overrides) {
    return {"ball.toml", R"(
        render = { size = [24, 16], integrator = "path", samples = 8 }
        environment.color = [0.5, 0.6, 0.7]
        objects.floor.shape.type = "Plane"
        objects.ball = { shape = { type = "Sphere" }, position = [0, 0.5, 0] })",
            overrides};
}

} // namespace

TEST_CASE("pictures of odd sizes are written whole") {
    const std::string integrator = GENERATE("preview", "path");
    const TempFolder folder;
    for (const glm::ivec2 size : {glm::ivec2(1, 1), glm::ivec2(7, 5), glm::ivec2(65, 33)}) {
        const SceneSource source = ballOnFloor({{"render.integrator", integrator},
                                                {"render.size", fmt::format("[{}, {}]", size.x, size.y)},
                                                {"render.samples", "32"}});
        FrameRenderer renderer(context(), loadScene(context().compiler(), source));
        const Image picture = renderer.take().image;
        for (const char* name : {"a.png", "a.EXR", "a.pfm"}) {
            renderer.write(folder / name, picture);
            const Image read = readImage(folder / name).image;
            REQUIRE(glm::ivec2(read.width(), read.height()) == size);
            CHECK(rmse(read, picture) < 0.005);
            CHECK(std::ranges::all_of(read.pixels(), [](glm::vec4 pixel) { return pixel.b > 0; }));
        }
    }
}

TEST_CASE("a sample depends on the seed, the pixel and its number, and on nothing else") {
    const Program program(context(), loadScene(context().compiler(), ballOnFloor({})));
    const Image whole = render(program);
    CHECK(render(program) == whole);
    CHECK(rmse(render(ballOnFloor({{"render.seed", "1"}})), whole) > 1e-3);

    Renderer renderer(program);
    renderer.restart(View::of(program), {0, 1000});
    renderer.addSamples(3);
    const Image first = renderer.download();
    renderer.addSamples(5);
    CHECK(renderer.download() == whole);

    renderer.restart(View::of(program), {3, 5});
    renderer.finish();
    Image joined = renderer.download();
    for (size_t i = 0; i < joined.pixels().size(); ++i)
        joined.pixels()[i] = (3.0F * first.pixels()[i] + 5.0F * joined.pixels()[i]) / 8.0F;
    CHECK(rmse(joined, whole) < 1e-6);
}

TEST_CASE("a changed number never recompiles, and a changed module always does") {
    const TempFolder folder;
    // The comment makes the module new to the cache, however often the tests have run.
    const auto renderWith = [&, run = std::random_device()()](const char* margin, const char* radius) {
        folder.write("ball.slang", fmt::format(R"(import isograd; // {}
            struct Ball : ISDF {{
                float radius;
                [Differentiable] float dist(float3 p) {{ return norm(p) - radius - {}; }}
            }})",
                                               run, margin));
        return render({folder / "ball.toml",
                       R"(
            modules = ["ball.slang"]
            render.size = [24, 16]
            objects.ball.shape.type = "Ball")",
                       {{"objects.ball.shape.radius", radius}, {"camera.fov", radius[0] == '1' ? "45" : "45.001"}}});
    };
    const Image small = renderWith("0", "0.5");
    const int compilations = context().compiler().compilations();
    const Image large = renderWith("0", "1");
    CHECK(context().compiler().compilations() == compilations);
    CHECK(rmse(small, large) > 0.01);

    CHECK(rmse(renderWith("0.5", "0.5"), large) < 0.001);
    CHECK(context().compiler().compilations() > compilations);
}

TEST_CASE("a shape has the normals of those that it holds, wherever they are defined") {
    const TempFolder folder;
    folder.write("grain.h", R"(#ifndef GRAIN
        #define GRAIN
        struct Grain : ISDF { [Differentiable] float dist(float3 p) { return norm(p) - 0.4; } }
        #endif)");
    folder.write("inner.slang", R"(import isograd;
        #include "grain.h"
        #include "grain.h"
        struct Bead : ISDF
        {
            float2 coordinates(float2 q) { return q; }
            [Differentiable] float dist(float3 p) { return norm(p) - 0.4; }
        }
        struct Late : IDifferentiable {})");
    folder.write("outer.slang", R"(import isograd;
        import inner;
        extension Late : ISDF { [Differentiable] float dist(float3 p) { return norm(p) - 0.4; } }
        struct Row : ISDF
        {
            Sphere ball;
            Grain grain;
            Bead bead;
            Late late;
            [Differentiable] float dist(float3 p)
            {
                let step = float3(0.6, 0, 0);
                return smaller(smaller(ball.dist(p + 3 * step), grain.dist(p + step)),
                               smaller(bead.dist(p - step), late.dist(p - 3 * step)));
            }
        })");
    const auto renderWith = [&](const std::string& normals) {
        return render({folder / "row.toml",
                       R"(
            modules = ["outer.slang"]
            render.size = [96, 32]
            camera = { position = [0, 0, 9], target = [0, 0, 0], fov = 12 }
            lights.sun = { type = "SunLight", direction = [1, 1, 1] }
            objects.row.shape.type = "Row")",
                       {{"render.normals", normals}}});
    };
    const Image expected = renderWith("differences");
    CHECK(meanOf(expected).x > 0.02);
    CHECK(rmse(renderWith("autodiff"), expected) < 1e-3);
}

TEST_CASE("each strip of a comparison shows its own value") {
    FrameRenderer renderer(context(),
                           loadScene(context().compiler(), ballOnFloor({{"objects.floor.position", "[0, -1e4, 0]"},
                                                                        {"camera.target", "[0, 9, 0]"}})),
                           {.compare = parseComparison("environment.color=0.25,0.5,[1,2,3]")});
    const Image picture = renderer.take().image;
    CHECK(picture.at(7, 0).b == 0.25F);
    CHECK(picture.at(8, 0).b == 0.5F);
    CHECK(picture.at(16, 0).b == 3);
}

} // namespace isograd::test
