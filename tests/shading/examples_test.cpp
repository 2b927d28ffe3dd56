#include "platform/files.h"
#include "program/kernel.h"
#include "support/pictures.h"

#include <catch2/catch.hpp>

namespace isograd::test {
namespace {

const std::vector<std::string> kExamples{"balls", "cornell", "gallery", "materials", "table", "tumbler", "weekend"};

SceneSource smallPathTraced(const std::filesystem::path& file) {
    return {.file = file,
            .overrides = {{"render.integrator", "path"}, {"render.size", "[48, 27]"}, {"render.samples", "16"}}};
}

/// The Slang blocks of a Markdown page, joined.
std::string slangOf(const std::string& page) {
    const std::string opening = "```slang\n";
    std::string code;
    for (size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
        at += opening.size();
        code += page.substr(at, page.find("```", at) - at);
    }
    return code;
}

} // namespace

TEST_CASE("the path-traced examples load") {
    for (const std::string& name : kExamples)
        CHECK(loadScene(context().compiler(), {sourcePath("examples/" + name + ".toml")}).objects.size() > 3);
}

TEST_CASE("the examples that fit a lens load") {
    for (const std::string name : {"lens", "caustic"})
        CHECK(loadScene(context().compiler(), {sourcePath("examples/fit/" + name + ".toml")}).fit.has_value());
}

TEST_CASE("the path-traced examples have light and no bad samples", "[.examples]") {
    const std::string name = GENERATE(from_range(kExamples));
    INFO(name);
    CHECK(rmse(render(smallPathTraced(sourcePath("examples/" + name + ".toml"))), Image(48, 27)) > 0.05);
}

TEST_CASE("the texture, material, light and sky of docs/materials.md render") {
    const TempFolder folder;
    folder.write("mine.slang", slangOf(readFile(sourcePath("docs/materials.md"))));
    const Image picture = render(smallPathTraced(folder.write("scene.toml", R"(
        format = 1
        modules = ["mine.slang"]
        camera = { position = [0, 1, 4], target = [0, 0, 0] }
        environment = { type = "Dusk", glow = [0, 0, 1] }
        lights.spot = { type = "Spotlight", intensity = [20, 0, 0] }
        objects.floor = { shape = { type = "Plane" }, material = { type = "Velvet", color = { type = "Bands" } } }
    )")));
    CHECK(picture.at(24, 13).r > 0.1);
    CHECK(picture.at(0, 26).r == 0);
    CHECK(picture.at(24, 2).b > 0.3);
}

TEST_CASE("the spotlight of docs/materials.md has a derivative by its angle") {
    const TempFolder folder;
    const auto file = folder.write("spot.slang", slangOf(readFile(sourcePath("docs/materials.md"))) + R"(
        RWStructuredBuffer<float> slopes;
        [Differentiable] float lit(float angle)
        {
            Spotlight light = { float3(0, 3, 0), float3(20), angle };
            return light.sample(float3(1, 0, 0), float2(0)).weight.x;
        }
        [shader("compute")] [numthreads(1, 1, 1)] void main()
        {
            slopes[0] = fwd_diff(lit)(diffPair(30.0, 1.0)).d;
            slopes[1] = (lit(30.1) - lit(29.9)) / 0.2;
        })");
    const Buffer slopes(context().device(), 2 * sizeof(float));
    Kernel(context(), {.file = file}).bind("slopes", slopes).run(1);
    const auto found = slopes.download<float>();
    CHECK(found[1] > 0.01);
    CHECK(found[0] == Approx(found[1]).epsilon(0.01));
}

} // namespace isograd::test
