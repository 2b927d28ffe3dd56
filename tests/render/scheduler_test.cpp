// The wavefront against the megakernel, which the other tests hold against references.

#include "render/path_tracer.h"
#include "render/renderer.h"
#include "support/pictures.h"
#include "support/still_life.h"

#include <glm/geometric.hpp>

namespace isograd::test {
namespace {

struct Traced {
    Image picture;
    std::vector<float> alpha;
    uint64_t badSamples = 0;
};

/// Adds rounds of so many samples. A wavefront has the least memory that it can work with.
Traced trace(Program& program, Scheduler scheduler, const std::vector<uint32_t>& rounds) {
    program.edit().render.scheduler = scheduler;
    const View view = View::of(program);
    Film film;
    film.reset(context().device(), view.pixels(), program.scene().render.transparent);
    PathTracer tracer(program, PathLight::All, 0);
    tracer.restart(view, 0);
    RenderStatistics statistics;
    for (uint32_t first = 0; const uint32_t count : rounds) {
        tracer.add({first, count}, film, statistics);
        first += count;
    }
    return {downloadImage(film.picture, view.size), film.downloadAlpha(), statistics.badSamples};
}

/// A driver may round the two kernels differently, which now and then sends a path another way.
double shareThatDiffers(const Image& a, const Image& b) {
    double count = 0;
    for (size_t i = 0; i < a.pixels().size(); ++i)
        count += glm::distance(a.pixels()[i], b.pixels()[i]) <= 1e-3F * glm::length(b.pixels()[i]) ? 0 : 1;
    return count / static_cast<double>(a.pixels().size());
}

Scene sceneOf(SceneSource source, const std::string& size) {
    source.overrides.push_back({"render.size", size});
    source.overrides.push_back({"render.integrator", "path"});
    return loadScene(context().compiler(), source);
}

} // namespace

TEST_CASE("a wavefront gives the megakernel's picture") {
    const auto fromFile = [](const char* file, const std::vector<Override>& overrides = {}) {
        return SceneSource{.file = sourcePath(file), .overrides = overrides};
    };
    const SceneSource source = GENERATE_COPY(
        // Several marched types, with glass and caustics.
        fromFile("tests/reference/scenes/shapes.toml", {{"render.clamp", "2"}}),
        // Marches that are longer than a pass allows.
        fromFile("examples/sponge.toml", {{"render.transparent", "true"}}),
        // Footprints, media in contact, an area light that is marched, and enough materials to sort paths by.
        fromFile("examples/table.toml", {{"render.intersection", "march"}}),
        fromFile("tests/reference/scenes/jade.toml", {{"render.intersection", "march"}}),
        // More types than there are queues, and a mesh among them.
        fromFile("examples/gallery.toml", {{"objects.sphere.shape", "{ type = 'Mesh', file = 'meshes/knot.ply' }"}}));
    INFO(source.file);
    Program program(context(), sceneOf(source, "[53, 31]"));
    const Traced whole = trace(program, Scheduler::Megakernel, {4});
    const Traced parked = trace(program, Scheduler::Wavefront, {4});
    CHECK(meanOf(whole.picture).r > 0.01);
    CHECK(shareThatDiffers(parked.picture, whole.picture) < 0.02);
    CHECK(parked.alpha == whole.alpha);
    CHECK(parked.badSamples == 0);
}

TEST_CASE("a wavefront's bits do not depend on its rounds and batches") {
    // More samples than the sums are carried at, and than fit one batch.
    Program program(context(), sceneOf(stillLife(), "[13, 11]"));
    const Image atOnce = trace(program, Scheduler::Wavefront, {1100}).picture;
    CHECK(trace(program, Scheduler::Wavefront, {1, 30, 1069}).picture == atOnce);
    CHECK(rmse(trace(program, Scheduler::Megakernel, {1100}).picture, atOnce) < 1e-3);
}

TEST_CASE("a wavefront drops and counts the samples that are not finite") {
    Program program(context(), sceneOf({sourcePath("tests/render/scene.toml"), R"(
        modules = ["probes.slang"]
        render.bounces = 1
        camera = { position = [0, 2, 0], target = [0, 0, 0] }
        environment.color = 0
        objects.floor = { shape.type = "Plane", material = { color = 0, emission.type = "Spoiled" } })"},
                                       "[16, 16]"));
    const Traced parked = trace(program, Scheduler::Wavefront, {64});
    CHECK(static_cast<double>(parked.badSamples) == Approx(16 * 16 * 64 / 4.0).epsilon(0.05));
    CHECK(rmse(parked.picture, Image(16, 16, glm::vec4(1))) < 1e-6);
}

TEST_CASE("the preview's stages give the picture of its one kernel") {
    SceneSource source = GENERATE(
        // Nothing but marches, and a mesh with smooth normals.
        SceneSource{.file = sourcePath("examples/gallery.toml"),
                    .overrides = {{"objects.sphere.shape", "{ type = 'Mesh', file = 'meshes/knot.ply' }"}}},
        // Footprints, mirrors and glass.
        SceneSource{.file = sourcePath("examples/table.toml")},
        // The eye is in a medium.
        SceneSource{sourcePath("tests/render/scene.toml"), R"(
            objects.water = { shape = { type = "Sphere", radius = 6 }, material = { type = "Glass", absorption = 0.1 } }
            objects.ring = { shape.type = "Torus", material.type = "Metal" })"},
        SceneSource{.file = sourcePath("tests/reference/scenes/balls.toml"),
                    .overrides = {{"render.transparent", "true"}}});
    INFO(source.file);
    source.overrides.push_back({"render.size", "[53, 31]"});
    source.overrides.push_back({"render.integrator", "preview"});
    Program program(context(), loadScene(context().compiler(), source));
    Renderer renderer(program);
    const auto preview = [&](Scheduler scheduler, uint32_t samples) {
        program.edit().render.scheduler = scheduler;
        renderer.restart(View::of(program), {0, samples});
        renderer.finish();
        return Traced{renderer.download(), renderer.film().downloadAlpha()};
    };
    for (const uint32_t samples : {1, 3}) {
        const Traced whole = preview(Scheduler::Megakernel, samples);
        const Traced staged = preview(Scheduler::Wavefront, samples);
        CHECK(meanOf(whole.picture).r > 0.01);
        CHECK(shareThatDiffers(staged.picture, whole.picture) < 0.02);
        CHECK(staged.alpha == whole.alpha);
    }
}

TEST_CASE("a band of the widest picture fits the least binding, and the next one is aligned") {
    const View view{.size = {kMaxImageSide - 1, 100}};
    constexpr size_t kBytesPerPixel = 240;
    constexpr size_t kLeastBinding = size_t{1} << 27;
    for (const uint32_t alignment : {4, 16, 64, 128}) {
        const Band band =
            Band::startingAt(view, 0, kLeastBinding / kBytesPerPixel, {.storageBufferAlignment = alignment});
        CHECK(band.pixels() * kBytesPerPixel <= kLeastBinding);
        CHECK(band.pixels() * sizeof(uint32_t) % alignment == 0);
    }
}

TEST_CASE("both schedulers give the widest picture, in several bands") {
    Program program(context(), sceneOf(stillLife(), "[16383, 66]"));
    const Image whole = trace(program, Scheduler::Megakernel, {1}).picture;
    CHECK(meanOf(whole).r > 0.01);
    CHECK(shareThatDiffers(trace(program, Scheduler::Wavefront, {1}).picture, whole) < 0.02);
}

TEST_CASE("a GPU takes the preview's stages for a first picture, unless the scene says otherwise") {
    const auto hasStages = [](const DeviceInfo& device, Haste haste, const std::string& scheduler = "auto") {
        const SceneSource source{"scene.toml", "render.scheduler = '" + scheduler + "'"};
        return previewKernels(loadScene(context().compiler(), source), device, haste).size() > 1;
    };
    CHECK(hasStages({}, Haste::FirstPicture));
    CHECK(!hasStages({}, Haste::ManyPictures));
    CHECK(!hasStages({.isSoftware = true}, Haste::FirstPicture));
    CHECK(!hasStages({}, Haste::FirstPicture, "megakernel"));
    CHECK(hasStages({.isSoftware = true}, Haste::ManyPictures, "wavefront"));
}

TEST_CASE("a GPU takes the wavefront for scenes that march, unless the scene says otherwise") {
    const DeviceInfo gpu{.maxGroupThreads = 1024};
    const auto choice = [](const DeviceInfo& device, const std::string& shape, const std::string& render = "{}") {
        const SceneSource source{"scene.toml", "render = " + render + "\nobjects.a.shape = " + shape};
        return chooseScheduler(loadScene(context().compiler(), source), device);
    };
    const std::string torus = "{ type = 'Translate', shape.type = 'Torus' }";
    const std::string ball = "{ type = 'Translate', shape.type = 'Sphere' }";
    CHECK(choice(gpu, torus) == Scheduler::Wavefront);
    CHECK(choice(gpu, "{ type = 'Union', parts = [{ type = 'Box' }] }") == Scheduler::Wavefront);
    CHECK(choice(gpu, ball) == Scheduler::Megakernel);
    CHECK(choice(gpu, ball, "{ intersection = 'march' }") == Scheduler::Wavefront);
    CHECK(choice(gpu, ball, "{ scheduler = 'wavefront' }") == Scheduler::Wavefront);
    CHECK(choice(gpu, torus, "{ scheduler = 'megakernel' }") == Scheduler::Megakernel);
    CHECK(choice({.isSoftware = true, .maxGroupThreads = 1024}, torus) == Scheduler::Megakernel);
    CHECK(choice({.maxGroupThreads = 256}, torus) == Scheduler::Megakernel);
    CHECK_THROWS_WITH(choice({.maxGroupThreads = 256}, torus, "{ scheduler = 'wavefront' }"),
                      Catch::Contains("render.scheduler"));
}

} // namespace isograd::test
